#pragma once

#include <optional>
#include <string>

#include "catalog/names.h"
#include "platform/db/database.h"

// Past versions of a table that replication has yet to copy. Each is a pin that outlives the process.
namespace firn::catalog::held_versions {

struct Held {
  int64_t revision = 0;
  std::string position;  // Both are JSON.
  std::string metadata;
};

void Insert(db::Transaction& txn, const TableId& table, const Held& version);
std::optional<Held> FirstAfter(db::Transaction& txn, const TableId& table, int64_t revision);
std::optional<std::string> LatestPosition(db::Transaction& txn, const TableId& table);
void ReleaseThrough(db::Transaction& txn, const TableId& table, int64_t revision);
// Whether one may need a file that the table had let go of by that revision.
bool Protect(db::Transaction& txn, const TableId& table, int64_t released_by);

}  // namespace firn::catalog::held_versions
