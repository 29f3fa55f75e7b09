#include "catalog/state/journal.h"

namespace firn::catalog::journal {

std::optional<History> Read(db::Transaction& txn, const TableId& table) {
  std::optional<TableRecord> record = table_rows::FindById(txn, table);
  if (!record) return std::nullopt;
  History history{std::move(*record)};
  for (db::Row& row : txn.Query("SELECT revision, metadata_location, committed_at, updates FROM journal WHERE table_id "
                                "= $1 ORDER BY revision",
                                {table})) {
    history.entries.push_back({row.Integer(), row.Text(), row.Time(), row.Text()});
  }
  return history;
}

std::vector<std::string> Locations(db::Transaction& txn, const TableId& table) {
  std::vector<std::string> locations;
  for (db::Row& row : txn.Query("SELECT base_location FROM tables WHERE id = $1 AND base_location IS NOT NULL UNION "
                                "ALL SELECT metadata_location FROM journal WHERE table_id = $1",
                                {table})) {
    locations.push_back(row.Text());
  }
  return locations;
}

void Append(db::Transaction& txn, const TableRecord& record, const std::string& updates) {
  txn.Execute("INSERT INTO journal VALUES ($1, $2, $3, $4, $5)",
              {record.id, record.revision, record.metadata_location, record.modified_at, updates});
}

void AdvanceBase(db::Transaction& txn, const TableId& table, const Entry& entry) {
  txn.Execute(
      "INSERT INTO metadata_files SELECT table_id, metadata_location, revision FROM journal WHERE table_id = $1 AND "
      "revision <= $2 ON CONFLICT DO NOTHING",
      {table, entry.revision});
  if (txn.Execute("DELETE FROM journal WHERE table_id = $1 AND revision <= $2", {table, entry.revision}) == 0) return;
  txn.Execute("UPDATE tables SET base_location = $2 WHERE id = $1", {table, entry.metadata_location});
}

void Discard(db::Transaction& txn, const TableId& table) {
  txn.Execute("DELETE FROM journal WHERE table_id = $1", {table});
}

void MarkStored(db::Transaction& txn, const TableRecord& record) {
  txn.Execute("UPDATE tables SET stored_revision = $2 WHERE id = $1", {record.id, record.revision});
}

std::vector<TableId> TablesAheadOfStore(db::Transaction& txn) {
  std::vector<TableId> tables;
  for (db::Row& row : txn.Query("SELECT id FROM tables WHERE stored_revision < revision AND state <> 'erasing'"))
    tables.emplace_back(row.Text());
  return tables;
}

}  // namespace firn::catalog::journal
