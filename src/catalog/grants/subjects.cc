#include "catalog/grants/subjects.h"

#include "catalog/grants/filter_rows.h"
#include "catalog/state/bucket_rows.h"

namespace firn::catalog::grants {

TableRecord FindTable(db::Transaction& txn, const TableName& name) {
  if (std::optional<TableRecord> table = table_rows::FindByName(txn, name)) return std::move(*table);
  namespace_rows::Get(txn, name.bucket, name.space);
  Fail(Code::kNoSuchTable, "Table does not exist: {}", name.ToString());
}

Subject FindSubject(db::Transaction& txn, const Target& target) {
  const TableName& name = target.name;
  if (target.level == Level::kCatalog) return {target.level, bucket_rows::Get(txn, name.bucket).id.value};
  if (target.level < Level::kTable) return {target.level, namespace_rows::Get(txn, name.bucket, name.space).id.value};
  const TableRecord table = FindTable(txn, name);
  return {target.level,
          target.level == Level::kFilter ? filter_rows::Get(txn, table, target.filter).id : table.id.value, table.id};
}

iceberg::Schema SchemaOf(Catalog& catalog, const TableRecord& table) {
  if (table.kind == Kind::kView) {
    Fail(Code::kInvalid, "{} is a view, which can only be granted whole", table.name.ToString());
  }
  if (!table.metadata_location) Fail(Code::kInvalid, "{} has no columns yet", table.name.ToString());
  return catalog.versions.Current(table)->metadata.CurrentSchema();
}

iceberg::Schema SchemaToShow(Catalog& catalog, const TableRecord& table, const Selection& selection) {
  try {
    if (selection.Fits(table)) return SchemaOf(catalog, table);
  } catch (const Error& error) {
    // One damaged table must not hide the other grants in a listing.
    if (error.code() == Code::kInternal) throw;
  }
  return {};
}

}  // namespace firn::catalog::grants
