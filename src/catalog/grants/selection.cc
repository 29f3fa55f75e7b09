#include "catalog/grants/selection.h"

#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::catalog::grants {
namespace {

using iceberg::FieldId;

// SQL does not tell letter cases apart, so neither may an exclusion.
bool Mentions(const ColumnNames& columns, const iceberg::Field& field) {
  return std::ranges::any_of(columns.names, [&](const auto& name) { return EqualsIgnoringCase(name, field.name); });
}

}  // namespace

Selection Selection::OfColumns(const ColumnNames& columns, const iceberg::Schema& schema,
                               const std::string& table_uuid) {
  Selection selection{.table_uuid = table_uuid, .by_exclusion = columns.excluded};
  if (columns.IsAll()) return selection;
  for (const std::string& name : columns.names) {
    const auto is_named = [&](const iceberg::Field& field) { return EqualsIgnoringCase(name, field.name); };
    const auto count = std::ranges::count_if(schema.fields, is_named);
    if (count == 0) Fail(Code::kInvalid, "the table has no top-level column {}", Excerpt(name));
    if (count > 1 && !columns.excluded) Fail(Code::kInvalid, "the table has several columns {}", Excerpt(name));
  }
  std::vector<FieldId>& ids = selection.cells.columns.emplace();
  for (const iceberg::Field& field : schema.fields) {
    if (Mentions(columns, field) != columns.excluded) ids.push_back(field.id);
  }
  if (ids.empty()) Fail(Code::kInvalid, "at least one column must be included");
  return selection;
}

Selection Selection::Parse(const std::string& json) {
  const JsonDocument document(json);
  const Json root = document.root();
  Selection selection{.cells = {.columns = root.Optional<std::vector<FieldId>>("columns")},
                      .table_uuid = root.Get<std::string>("table-uuid"),
                      .by_exclusion = root.Get<bool>("by-exclusion"),
                      .grantable_columns = root.Get<std::vector<FieldId>>("grantable-columns")};
  if (const std::optional<Json> rows = root.Find("rows")) {
    selection.cells.rows = RowFilter{rows->Get<std::string>("expression")};
    for (const auto& [name, id] : rows->At("columns").Members()) {
      selection.cells.rows->columns.emplace(name, id.As<FieldId>());
    }
  }
  return selection;
}

std::string Selection::Print() const {
  JsonWriter out;
  out.BeginObject().Member("columns", cells.columns).Member("table-uuid", table_uuid);
  out.Member("by-exclusion", by_exclusion).Member("grantable-columns", grantable_columns);
  if (cells.rows) {
    out.BeginObject("rows").Member("expression", cells.rows->expression).BeginObject("columns");
    for (const auto& [name, id] : cells.rows->columns) out.Member(name, id);
    out.EndObject().EndObject();
  }
  return out.EndObject().TakeText();
}

// Metadata of version 1 may get its UUID later.
bool Selection::Fits(const TableRecord& table) const {
  return table_uuid.empty() || EqualsIgnoringCase(table_uuid, table.uuid);
}

ColumnNames Selection::NamesIn(const iceberg::Schema& schema) const {
  ColumnNames columns{.excluded = by_exclusion};
  for (const iceberg::Field& field : schema.fields) {
    if (cells.Shows(field.id) != by_exclusion) columns.names.push_back(field.name);
  }
  // An empty exclusion would claim the columns to come as well.
  if (!columns.IsAll() || !cells.columns) return columns;
  return Selection{.cells = cells}.NamesIn(schema);
}

}  // namespace firn::catalog::grants
