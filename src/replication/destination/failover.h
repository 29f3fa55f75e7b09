#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "replication/position.h"

namespace firn::replication {

struct Promoted {
  catalog::TableRecord table;
  std::optional<Position> held;  // Absent if nothing had arrived, and then it stays a replica.
};

struct Demoted {
  catalog::TableRecord table;
  std::string source;
  std::vector<std::string> losses;
};

// Turns replicas into sources and back. A name without a table stands for the whole bucket. Neither reaches another
// server, and both are safe to repeat. Thread-safe.
class Failover {
 public:
  explicit Failover(catalog::Catalog& catalog) : catalog_(catalog), database_(catalog.context.database) {}

  std::vector<Promoted> Promote(const access::Caller& caller, const catalog::TableName& name) const;
  // Says what each table would lose to the promoted copy that has claimed it. With `discard`, it becomes read-only, and
  // loses that at the copy's next attempt.
  std::vector<Demoted> Demote(const access::Caller& caller, const catalog::TableName& name, bool discard) const;

 private:
  std::vector<catalog::TableRecord> Find(const access::Caller& caller, const catalog::TableName& name,
                                         std::string_view action) const;
  std::optional<Promoted> PromoteOne(const catalog::TableRecord& found, bool fence_bucket) const;
  std::optional<Demoted> DemoteOne(const catalog::TableRecord& found, bool discard) const;
  void StoreRole(db::Transaction& txn, catalog::TableRecord& table) const;

  catalog::Catalog& catalog_;
  db::Database& database_;
};

}  // namespace firn::replication
