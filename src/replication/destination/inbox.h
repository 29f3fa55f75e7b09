#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "replication/destination.h"

namespace firn::replication {

// Takes in a replica's files. No client can name them until a step has landed. See Destination. Thread-safe.
class Inbox {
 public:
  explicit Inbox(catalog::Catalog& catalog) : catalog_(catalog) {}

  std::vector<std::optional<StoredFile>> Look(const access::Caller& caller, const Ticket& ticket,
                                              const std::vector<std::string>& keys) const;
  void Put(const access::Caller& caller, const Ticket& ticket, const Parcel& parcel, Source& bytes) const;
  OpenUpload Resume(const access::Caller& caller, const Ticket& ticket, const Parcel& file) const;
  void Assemble(const access::Caller& caller, const Ticket& ticket, const Parcel& file) const;

 private:
  catalog::TableRecord Admit(const access::Caller& caller, const Ticket& ticket, std::string_view action) const;
  void Publish(const access::Caller& caller, const Ticket& ticket, const objects::ObjectPath& path,
               const catalog::Publish& publish) const;

  catalog::Catalog& catalog_;
};

}  // namespace firn::replication
