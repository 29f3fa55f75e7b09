#include "catalog/state/held_versions.h"

namespace firn::catalog::held_versions {

void Insert(db::Transaction& txn, const TableId& table, const Held& version) {
  txn.Execute("INSERT INTO held_versions VALUES ($1, $2, $3, $4)",
              {table, version.revision, version.position, version.metadata});
}

std::optional<Held> FirstAfter(db::Transaction& txn, const TableId& table, int64_t revision) {
  auto row = txn.QueryOne(
      "SELECT revision, position, metadata FROM held_versions WHERE table_id = $1 AND revision > $2 "
      "ORDER BY revision LIMIT 1",
      {table, revision});
  if (!row) return std::nullopt;
  return Held{row->Integer(), row->Text(), row->Text()};
}

std::optional<std::string> LatestPosition(db::Transaction& txn, const TableId& table) {
  auto row =
      txn.QueryOne("SELECT position FROM held_versions WHERE table_id = $1 ORDER BY revision DESC LIMIT 1", {table});
  return row ? std::optional(row->Text()) : std::nullopt;
}

void ReleaseThrough(db::Transaction& txn, const TableId& table, int64_t revision) {
  txn.Execute("DELETE FROM held_versions WHERE table_id = $1 AND revision <= $2", {table, revision});
}

bool Protect(db::Transaction& txn, const TableId& table, int64_t released_by) {
  return txn.QueryOne("SELECT 1 FROM held_versions WHERE table_id = $1 AND revision < $2 LIMIT 1", {table, released_by})
      .has_value();
}

}  // namespace firn::catalog::held_versions
