#include "catalog/grants/filters.h"

#include "catalog/default_catalog.h"
#include "catalog/grants/authority.h"
#include "catalog/grants/sight.h"
#include "catalog/grants/subjects.h"
#include "platform/base/random.h"

namespace firn::catalog::grants {
namespace {

bool MayPassOnAll(db::Transaction& txn, const access::Caller& caller, const std::optional<TableRecord>& table) {
  return table && HeldOn(txn, caller, *table).grantable.Covers(Permission::kSelect);
}

}  // namespace

TableRecord Filters::Manage(const access::Caller& caller, std::string_view action, const TableName& name,
                            bool changes) const {
  const Office office = Enter(catalog_.context, caller, action, name.bucket);
  const bool by_office = office == Office::kAdministrator || (office == Office::kReadOnly && !changes);
  std::optional<TableRecord> table = catalog_.context.database.Read([&](db::Transaction& txn) {
    if (by_office) return std::optional(FindTable(txn, name));
    const std::optional<TableRecord> found = table_rows::FindByName(txn, name);
    return MayPassOnAll(txn, caller, found) ? found : std::nullopt;
  });
  if (!table) RefuseWithoutAuthority(caller, action, name);
  // The audit log is to name the table.
  access::Enforce(caller, action, {GlueArn(name), caller.account}, {access::Decision::kAllowed});
  return std::move(*table);
}

Selection Filters::Select(const TableRecord& table, const DataFilter& filter) const {
  const iceberg::Schema schema = SchemaOf(catalog_, table);
  Selection selection = Selection::OfColumns(filter.columns, schema, table.uuid);
  if (filter.expression) selection.cells.rows = RowFilter{*filter.expression, bind_(*filter.expression, schema)};
  return selection;
}

DataFilter Filters::Show(const TableRecord& table, const FilterRecord& filter) const {
  const std::optional<RowFilter>& rows = filter.selection.cells.rows;
  return {table.name, filter.name, rows ? std::optional(rows->expression) : std::nullopt,
          filter.selection.NamesIn(SchemaToShow(catalog_, table, filter.selection)), std::to_string(filter.version)};
}

void Filters::Create(const access::Caller& caller, const DataFilter& filter) const {
  const TableRecord table = Manage(caller, "lakeformation:CreateDataCellsFilter", filter.table, /*changes=*/true);
  const FilterRecord record{
      .id = NewUuid(), .table_id = table.id, .name = filter.name, .selection = Select(table, filter)};
  catalog_.context.database.Write([&](db::Transaction& txn) {
    if (filter_rows::Find(txn, table.id, filter.name)) {
      Fail(Code::kAlreadyExists, "{} already has a data filter {}", table.name.ToString(), filter.name);
    }
    if (filter_rows::Count(txn, table.id) >= kMaxPerTable) {
      Fail(Code::kQuotaExceeded, "a table takes {} data filters", kMaxPerTable);
    }
    filter_rows::Put(txn, record);
  });
}

void Filters::Update(const access::Caller& caller, const DataFilter& filter) const {
  const TableRecord table = Manage(caller, "lakeformation:UpdateDataCellsFilter", filter.table, /*changes=*/true);
  const Selection selection = Select(table, filter);
  catalog_.context.database.Write([&](db::Transaction& txn) {
    FilterRecord record = filter_rows::Get(txn, table, filter.name);
    if (filter.version && *filter.version != std::to_string(record.version)) {
      Fail(Code::kConflict, "the data filter {} is at version {}, not {}", filter.name, record.version,
           *filter.version);
    }
    ++record.version;
    record.selection = selection;
    filter_rows::Put(txn, record);
  });
}

void Filters::Delete(const access::Caller& caller, const TableName& table, const std::string& name) const {
  const TableRecord record = Manage(caller, "lakeformation:DeleteDataCellsFilter", table, /*changes=*/true);
  catalog_.context.database.Write(
      [&](db::Transaction& txn) { filter_rows::Delete(txn, filter_rows::Get(txn, record, name)); });
}

DataFilter Filters::Get(const access::Caller& caller, const TableName& table, const std::string& name) const {
  const TableRecord record = Manage(caller, "lakeformation:GetDataCellsFilter", table, /*changes=*/false);
  return Show(record, catalog_.context.database.Read(
                          [&](db::Transaction& txn) { return filter_rows::Get(txn, record, name); }));
}

Page<DataFilter> Filters::List(const access::Caller& caller, const TableName& table, const PageRequest& page) const {
  constexpr std::string_view kAction = "lakeformation:ListDataCellsFilter";
  db::Database& database = catalog_.context.database;
  std::optional<TableId> only;
  if (!table.name.empty()) only = Manage(caller, kAction, table, /*changes=*/false).id;
  const bool sees_all = only || Enter(catalog_.context, caller, kAction, table.bucket) != Office::kNone;
  const Page<FilterRecord> records = database.Read([&](db::Transaction& txn) {
    return FilteredPage(
        page, [&](const PageRequest& next) { return filter_rows::List(txn, table.bucket, only, next); },
        [&](const FilterRecord& filter) {
          return sees_all || MayPassOnAll(txn, caller, table_rows::FindById(txn, filter.table_id));
        },
        [](const FilterRecord& filter) { return filter.Key(); });
  });
  Page<DataFilter> filters{.next_token = records.next_token};
  for (const FilterRecord& filter : records.items) {
    const auto owner = database.Read([&](db::Transaction& txn) { return table_rows::FindById(txn, filter.table_id); });
    if (owner) filters.items.push_back(Show(*owner, filter));
  }
  return filters;
}

}  // namespace firn::catalog::grants
