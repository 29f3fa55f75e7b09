#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/state/table_rows.h"
#include "replication/position.h"

namespace firn::replication {

// A replica became writable, holding that state of its source.
struct Promotion {
  std::string id;
  Position held;
  Instant at;
};

// The promotions that led to a table, oldest first. Of two copies, the one whose history goes on is the newer.
using History = std::vector<Promotion>;
inline constexpr size_t kMaxPromotions = 1000;

History ReadHistory(const Json& array);
std::string PrintHistory(const History& history);

// A promoted copy wants to replace a table that has commits which it lacks.
struct Claim {
  std::string source;  // Its ARN.
  History history;
  bool confirmed = false;
};

// What ties a table to its copies, whatever they are named.
struct Lineage {
  std::string id;  // That of the first source.
  History history;
  std::optional<Position> position;  // What a replica holds.
  std::optional<Claim> claim;
};

namespace lineage_rows {

// A table that was never replicated into begins one of its own.
Lineage Of(db::Transaction& txn, const catalog::TableId& table);
void Store(db::Transaction& txn, const catalog::TableId& table, const Lineage& lineage);
// The live table of that lineage in the bucket.
std::optional<catalog::TableRecord> FindMember(db::Transaction& txn, const catalog::BucketId& bucket,
                                               const std::string& lineage);
// The live tables of the bucket that have a row.
std::vector<catalog::TableId> ListIn(db::Transaction& txn, const catalog::BucketId& bucket);

}  // namespace lineage_rows
}  // namespace firn::replication
