#include "catalog/grants/filters.h"

#include <array>

#include "api/lakeformation/operations.h"
#include "sql/cells/row_filter.h"

namespace firn::api::lakeformation {
namespace {

using catalog::grants::DataFilter;
using catalog::grants::Target;

catalog::grants::Filters FiltersOf(const Call& call) { return {call.catalog, sql::CheckRowFilter}; }

// Some clients send an empty expression beside the wildcard.
std::optional<std::string> ReadRows(const Json& rows) {
  rows.AllowOnly({"FilterExpression", "AllRowsWildcard"});
  const std::optional<Json> given = rows.Find("FilterExpression");
  const std::string expression = given ? json_rpc::BoundedText(*given, 0, 2048) : "";
  if (expression.empty() != rows.Find("AllRowsWildcard").has_value()) {
    rows.Reject("must have either FilterExpression or AllRowsWildcard");
  }
  // AWS's console writes this for all rows.
  return expression.empty() || EqualsIgnoringCase(Trim(expression), "true") ? std::nullopt : std::optional(expression);
}

DataFilter ReadFilter(const Call& call) {
  call.body.AllowOnly({"TableData"});
  const Json data = call.body.At("TableData");
  data.AllowOnly({"TableCatalogId", "DatabaseName", "TableName", "Name", "RowFilter", "ColumnNames", "ColumnWildcard",
                  "VersionId"});
  Target target = ReadFilterName(call, data);
  const std::optional<Json> version = data.Find("VersionId");
  return {std::move(target.name), std::move(target.filter), ReadRows(data.At("RowFilter")), ReadColumns(data),
          version ? std::optional(json_rpc::BoundedText(*version, 1, 255)) : std::nullopt};
}

Target ReadName(const Call& call) {
  call.body.AllowOnly({"TableCatalogId", "DatabaseName", "TableName", "Name"});
  return ReadFilterName(call, call.body);
}

void WriteFilter(JsonWriter& out, const DataFilter& filter) {
  WriteFilterName(out.BeginObject(), filter.table, filter.name);
  WriteColumns(out, filter.columns);
  out.Member("VersionId", filter.version).BeginObject("RowFilter").Member("FilterExpression", filter.expression);
  if (!filter.expression) out.BeginObject("AllRowsWildcard").EndObject();
  out.EndObject().EndObject();
}

void Create(const Call& call, JsonWriter& /*out*/) { FiltersOf(call).Create(call.caller, ReadFilter(call)); }

void Update(const Call& call, JsonWriter& /*out*/) { FiltersOf(call).Update(call.caller, ReadFilter(call)); }

void Delete(const Call& call, JsonWriter& /*out*/) {
  const Target target = ReadName(call);
  FiltersOf(call).Delete(call.caller, target.name, target.filter);
}

void Get(const Call& call, JsonWriter& out) {
  const Target target = ReadName(call);
  WriteFilter(out.Key("DataCellsFilter"), FiltersOf(call).Get(call.caller, target.name, target.filter));
}

void List(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Table", "NextToken", "MaxResults"});
  catalog::TableName name{call.CatalogIn(call.body)};
  if (const std::optional<Json> table = call.body.Find("Table")) {
    table->AllowOnly({"CatalogId", "DatabaseName", "Name"});
    name = ReadTable(call, *table).name;
    if (name.name.empty()) table->Reject("must name one table");
  }
  const auto page = FiltersOf(call).List(call.caller, name, call.Paging());
  out.BeginArray("DataCellsFilters");
  for (const DataFilter& filter : page.items) WriteFilter(out, filter);
  out.EndArray().Member("NextToken", page.next_token);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateDataCellsFilter", Create},
    {"UpdateDataCellsFilter", Update},
    {"DeleteDataCellsFilter", Delete},
    {"GetDataCellsFilter", Get},
    {"ListDataCellsFilter", List},
});

}  // namespace

std::span<const Operation> FilterOperations() { return kOperations; }

}  // namespace firn::api::lakeformation
