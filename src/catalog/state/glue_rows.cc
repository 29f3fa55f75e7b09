#include "catalog/state/glue_rows.h"

#include "catalog/state/setting_rows.h"

namespace firn::catalog {
namespace version_rows {

void Archive(db::Transaction& txn, const TableRecord& table) {
  txn.Execute(
      "INSERT INTO table_versions SELECT id, revision, metadata_location, modified_at, (SELECT value FROM settings "
      "WHERE resource_id = $1 AND name = $2) FROM tables WHERE id = $1",
      {table.id, kAnnotationsSetting});
  txn.Execute("DELETE FROM table_versions WHERE table_id = $1 AND revision <= $2",
              {table.id, table.revision - kVersionsKept});
}

std::vector<Version> List(db::Transaction& txn, const TableRecord& table) {
  std::vector<Version> versions = {{table, setting_rows::Find(txn, table.id.value, kAnnotationsSetting)}};
  for (db::Row& row : txn.Query("SELECT revision, metadata_location, modified_at, annotations FROM table_versions "
                                "WHERE table_id = $1 AND revision < $2 ORDER BY revision DESC",
                                {table.id, table.revision})) {
    Version& version = versions.emplace_back(table);
    version.record.revision = row.Integer();
    version.record.metadata_location = row.OptionalText();
    version.record.modified_at = row.Time();
    version.annotations = row.OptionalText();
  }
  return versions;
}

bool Remove(db::Transaction& txn, const TableId& table, int64_t revision) {
  return txn.Execute("DELETE FROM table_versions WHERE table_id = $1 AND revision = $2", {table, revision}) > 0;
}

}  // namespace version_rows

namespace second_names {

std::optional<TableId> Find(db::Transaction& txn, const TableName& name) {
  auto row = txn.QueryOne(
      "SELECT s.table_id FROM table_buckets b JOIN namespaces n ON n.bucket_id = b.id JOIN second_names s ON "
      "s.namespace_id = n.id WHERE b.account = $1 AND b.region = $2 AND b.name = $3 AND b.deleted_at IS NULL AND "
      "n.name = $4 AND s.name = $5",
      {name.bucket.account, name.bucket.region, name.bucket.name, name.space, name.name});
  return row ? std::optional(TableId(row->Text())) : std::nullopt;
}

std::optional<TableName> Of(db::Transaction& txn, const TableRecord& table) {
  auto row = txn.QueryOne(
      "SELECT n.name, s.name FROM second_names s JOIN namespaces n ON n.id = s.namespace_id WHERE s.table_id = $1",
      {table.id});
  return row ? std::optional(TableName{table.name.bucket, row->Text(), row->Text()}) : std::nullopt;
}

void Add(db::Transaction& txn, const TableId& table, const NamespaceId& space, const std::string& name) {
  txn.Execute("INSERT INTO second_names VALUES ($1, $2, $3)", {table, space, name});
}

void Remove(db::Transaction& txn, const TableId& table) {
  txn.Execute("DELETE FROM second_names WHERE table_id = $1", {table});
}

}  // namespace second_names
}  // namespace firn::catalog
