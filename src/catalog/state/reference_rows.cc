#include "catalog/state/reference_rows.h"

#include <algorithm>

namespace firn::catalog::reference_rows {
namespace {

std::vector<std::string> Texts(std::vector<db::Row> rows) {
  std::vector<std::string> texts;
  texts.reserve(rows.size());
  for (db::Row& row : rows) texts.push_back(row.Text());
  return texts;
}

}  // namespace

int64_t IndexedRevision(db::Transaction& txn, const TableId& table) {
  std::optional<db::Row> row = txn.QueryOne("SELECT revision FROM reference_marks WHERE table_id = $1", {table});
  return row ? row->Integer() : 0;
}

bool IsHeld(db::Transaction& txn, const TableId& table, const std::string& key) {
  return txn.QueryOne("SELECT 1 FROM holdings WHERE table_id = $1 AND key = $2 LIMIT 1", {table, key}).has_value();
}

void NoteRemovedRoots(db::Transaction& txn, const TableRecord& table, const std::vector<Root>& roots) {
  for (const Root& root : roots) {
    txn.Execute(
        "INSERT INTO missed_roots SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT 1 FROM holders WHERE table_id = $1 "
        "AND is_root = 1 AND location = $3 AND complete = 1) ON CONFLICT DO NOTHING",
        {table.id, table.revision, root.location, static_cast<int>(root.kind)});
  }
}

std::optional<Release> FindRelease(db::Transaction& txn, const TableId& table, const std::string& key) {
  auto row =
      txn.QueryOne("SELECT revision, released_at FROM released_files WHERE table_id = $1 AND key = $2", {table, key});
  return row ? std::optional(Release{row->Integer(), row->Time()}) : std::nullopt;
}

void NoteRelease(db::Transaction& txn, const TableId& table, const std::string& key, const Release& release) {
  if (IsHeld(txn, table, key)) return;
  txn.Execute(
      "INSERT INTO released_files VALUES ($1, $2, $3, $4) ON CONFLICT (table_id, key) DO UPDATE SET revision = $3, "
      "released_at = $4",
      {table, key, release.revision, release.at});
}

void NoteMetadataFile(db::Transaction& txn, const TableId& table, const std::string& location, int64_t revision) {
  txn.Execute(
      "INSERT INTO metadata_files VALUES ($1, $2, $3) ON CONFLICT (table_id, location) DO UPDATE SET revision = $3",
      {table, location, revision});
}

std::vector<std::string> OldMetadataFiles(db::Transaction& txn, const TableId& table, int64_t spared) {
  std::vector<std::string> locations =
      Texts(txn.Query("SELECT location FROM metadata_files WHERE table_id = $1 ORDER BY revision", {table}));
  locations.resize(static_cast<size_t>(std::max<int64_t>(0, std::ssize(locations) - spared)));
  return locations;
}

void Forget(db::Transaction& txn, const TableId& table, const std::string& key, const std::string& location) {
  txn.Execute("DELETE FROM released_files WHERE table_id = $1 AND key = $2", {table, key});
  txn.Execute("DELETE FROM metadata_files WHERE table_id = $1 AND location = $2", {table, location});
}

std::vector<std::string> ReleasedKeys(db::Transaction& txn, const TableId& table, const std::string& after, int limit) {
  return Texts(txn.Query("SELECT key FROM released_files WHERE table_id = $1 AND key > $2 ORDER BY key LIMIT $3",
                         {table, after, limit}));
}

std::vector<std::string> HeldKeys(db::Transaction& txn, const TableId& table, const std::string& after, int limit) {
  return Texts(txn.Query("SELECT DISTINCT key FROM holdings WHERE table_id = $1 AND key > $2 ORDER BY key LIMIT $3",
                         {table, after, limit}));
}

bool DeleteSome(db::Transaction& txn, const TableId& table) {
  return txn.Execute(
             "DELETE FROM holdings WHERE table_id = $1 AND key IN (SELECT key FROM holdings WHERE table_id = $1 ORDER "
             "BY key LIMIT 1000)",
             {table}) > 0;
}

}  // namespace firn::catalog::reference_rows
