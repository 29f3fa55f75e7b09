#include "api/lakeformation/operations.h"

namespace firn::api::lakeformation {
namespace {

using catalog::grants::ColumnNames;
using catalog::grants::Level;
using catalog::grants::Target;

// What AWS calls the wildcard where a name is required. Real names are in lower case.
constexpr std::string_view kAllTables = "ALL_TABLES";
constexpr size_t kMaxColumnNames = 10'000;

std::string ReadName(const Json& name) { return AsciiLower(json_rpc::BoundedText(name, 1, 255)); }

std::vector<std::string> ReadColumnNames(const Json& object, std::string_view key) {
  const std::vector<Json> items = object.ItemsOf(key);
  if (items.size() > kMaxColumnNames) object.At(key).Reject(fmt::format("may hold {} names", kMaxColumnNames));
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Json& name : items) names.push_back(json_rpc::BoundedText(name, 1, 255));
  return names;
}

Resource ReadTableWithColumns(const Call& call, const Json& table) {
  table.AllowOnly({"CatalogId", "DatabaseName", "Name", "ColumnNames", "ColumnWildcard"});
  Resource resource{ReadTable(call, table), ReadColumns(table)};
  if (resource.columns.IsAll()) return resource;
  if (resource.target.level == Level::kAllTables) table.Reject("must name one table to name columns");
  resource.target.level = Level::kColumns;
  return resource;
}

}  // namespace

catalog::BucketName Call::CatalogIn(const Json& object, std::string_view key) const {
  return catalog::CatalogWithId(caller.account, region,
                                object.GetOr<std::string_view>(key, body.GetOr<std::string_view>("CatalogId")));
}

catalog::PageRequest Call::Paging() const {
  const std::optional<Json> limit = body.Find("MaxResults");
  return {.token = body.GetOr<std::string>("NextToken"),
          .limit = static_cast<size_t>(limit ? json_rpc::BoundedInteger(*limit, 1, 1000) : 1000)};
}

Target ReadTable(const Call& call, const Json& table) {
  Target target{Level::kAllTables, {call.CatalogIn(table), ReadName(table.At("DatabaseName"))}};
  const std::optional<Json> name = table.Find("Name");
  if (name ? name->As<std::string_view>() == kAllTables : table.Find("TableWildcard").has_value()) return target;
  if (!name || table.Find("TableWildcard")) table.Reject("must have either Name or TableWildcard");
  target.level = Level::kTable;
  target.name.name = ReadName(*name);
  return target;
}

Resource ReadResource(const Call& call, const Json& resource) {
  resource.AllowOnly({"Catalog", "Database", "Table", "TableWithColumns", "DataCellsFilter"});
  const auto members = resource.Members();
  if (members.size() != 1) resource.Reject("must have exactly one member");
  const auto& [kind, value] = members.front();
  if (kind == "Catalog") {
    value.AllowOnly({"Id"});
    return {{Level::kCatalog, {call.CatalogIn(value, "Id")}}};
  }
  if (kind == "Database") {
    value.AllowOnly({"CatalogId", "Name"});
    return {{Level::kDatabase, {call.CatalogIn(value), ReadName(value.At("Name"))}}};
  }
  if (kind == "Table") {
    value.AllowOnly({"CatalogId", "DatabaseName", "Name", "TableWildcard"});
    return {ReadTable(call, value)};
  }
  if (kind == "TableWithColumns") return ReadTableWithColumns(call, value);
  value.AllowOnly({"TableCatalogId", "DatabaseName", "TableName", "Name"});
  return {ReadFilterName(call, value)};
}

void WriteResource(JsonWriter& out, const Target& target, const ColumnNames& columns) {
  const catalog::TableName& name = target.name;
  const std::string id = catalog::CatalogId(name.bucket);
  const auto begin_table = [&](std::string_view kind, std::string_view table) -> JsonWriter& {
    return out.BeginObject(kind).Member("CatalogId", id).Member("DatabaseName", name.space).Member("Name", table);
  };
  out.BeginObject();
  switch (target.level) {
    case Level::kCatalog:
      out.BeginObject("Catalog").Member("Id", id);
      break;
    case Level::kDatabase:
      out.BeginObject("Database").Member("CatalogId", id).Member("Name", name.space);
      break;
    case Level::kAllTables:
      begin_table("Table", kAllTables).BeginObject("TableWildcard").EndObject();
      break;
    case Level::kTable:
      begin_table("Table", name.name);
      break;
    case Level::kColumns:
      WriteColumns(begin_table("TableWithColumns", name.name), columns);
      break;
    case Level::kFilter:
      WriteFilterName(out.BeginObject("DataCellsFilter"), name, target.filter);
      break;
  }
  out.EndObject().EndObject();
}

std::string ReadPrincipal(const Json& principal) {
  principal.AllowOnly({"DataLakePrincipalIdentifier"});
  return json_rpc::BoundedText(principal.At("DataLakePrincipalIdentifier"), 1, 2048);
}

void WritePrincipal(JsonWriter& out, std::string_view arn) {
  out.BeginObject().Member("DataLakePrincipalIdentifier", arn).EndObject();
}

Target ReadFilterName(const Call& call, const Json& object) {
  return {
      Level::kFilter,
      {call.CatalogIn(object, "TableCatalogId"), ReadName(object.At("DatabaseName")), ReadName(object.At("TableName"))},
      json_rpc::BoundedText(object.At("Name"), 1, 255)};
}

void WriteFilterName(JsonWriter& out, const catalog::TableName& table, const std::string& name) {
  out.Member("TableCatalogId", catalog::CatalogId(table.bucket)).Member("DatabaseName", table.space);
  out.Member("TableName", table.name).Member("Name", name);
}

// dbt-athena sends an empty list beside the wildcard.
ColumnNames ReadColumns(const Json& object) {
  std::vector<std::string> included = ReadColumnNames(object, "ColumnNames");
  const std::optional<Json> wildcard = object.Find("ColumnWildcard");
  if (included.empty() != wildcard.has_value()) object.Reject("must have either ColumnNames or ColumnWildcard");
  if (!wildcard) return {std::move(included), /*excluded=*/false};
  wildcard->AllowOnly({"ExcludedColumnNames"});
  return {ReadColumnNames(*wildcard, "ExcludedColumnNames"), /*excluded=*/true};
}

void WriteColumns(JsonWriter& out, const ColumnNames& columns) {
  if (columns.excluded) {
    out.BeginObject("ColumnWildcard").Member("ExcludedColumnNames", columns.names).EndObject();
  } else {
    out.Member("ColumnNames", columns.names);
  }
}

}  // namespace firn::api::lakeformation
