#pragma once

#include <optional>

#include "catalog/catalog.h"
#include "replication/destination.h"

namespace firn::replication {

// What creating a replica takes, beside CreateNamespace and the actions of a commit.
inline constexpr catalog::Actions kCreateReplicaActions = {"s3tables:CreateTable",
                                                           "s3tables:PutTableMaintenanceConfiguration"};

// Creates replicas and moves them. Nothing else gives one a snapshot. See Destination. Thread-safe.
class Receiver {
 public:
  // Before the catalog is in use.
  explicit Receiver(catalog::Catalog& catalog);

  // Comes before any other call for another server. Its own action keeps a table's ordinary writers out.
  void AdmitPeer(const access::Caller& caller, const catalog::BucketName& bucket) const;

  Replica Open(const access::Caller& caller, const Offer& offer, const std::optional<Replica>& known) const;
  int64_t Advance(const access::Caller& caller, const Offer& offer, const Ticket& ticket,
                  const Delivery& delivery) const;

 private:
  struct Basis;

  catalog::TableRecord FindOrCreate(const access::Caller& caller, const Offer& offer) const;
  void CreateNamespaces(const access::Caller& caller, const catalog::BucketName& bucket,
                        const std::string& space) const;
  Basis Judge(const catalog::TableRecord& table, const Offer& offer) const;
  catalog::Landing Plan(const catalog::TableRecord& table, Basis& basis, const iceberg::MirrorStep& step,
                        Instant now) const;

  catalog::Catalog& catalog_;
  db::Database& database_;
};

}  // namespace firn::replication
