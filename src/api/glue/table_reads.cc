#include <array>

#include "api/glue/operations.h"
#include "api/name_filter.h"

namespace firn::api::glue {
namespace {

using catalog::GlueTable;

std::string VersionId(const GlueTable& table) { return std::to_string(table.record.revision); }

void WriteTable(JsonWriter& out, const GlueTable& table) {
  const catalog::TableRecord& record = table.record;
  out.BeginObject().Member("Name", record.name.name).Member("DatabaseName", record.name.space);
  out.Member("CatalogId", catalog::CatalogId(record.name.bucket)).Member("VersionId", VersionId(table));
  out.Member("TableType", table.type).Member("Description", table.description).Member("Owner", table.owner);
  json_rpc::WriteTime(out, "CreateTime", record.created_at);
  json_rpc::WriteTime(out, "UpdateTime", record.modified_at);
  out.Member("Parameters", table.parameters).Member("ViewOriginalText", table.view_text);
  if (table.view_text) out.Member("ViewExpandedText", "/* Presto View */");
  out.Member("IsRegisteredWithLakeFormation", false).BeginArray("PartitionKeys").EndArray();
  out.BeginObject("StorageDescriptor").Member("Location", table.location).BeginArray("Columns");
  for (const catalog::GlueColumn& column : table.columns) {
    out.BeginObject().Member("Name", column.name).Member("Type", column.type).Member("Comment", column.comment);
    out.Member("Parameters", column.parameters).EndObject();
  }
  out.EndArray().EndObject().EndObject();
}

void WriteVersion(JsonWriter& out, const GlueTable& table) {
  WriteTable(out.BeginObject().Member("VersionId", VersionId(table)).Key("Table"), table);
  out.EndObject();
}

// A reply may hold more attributes than were asked for.
void CheckAttributes(const Json& body) {
  for (const Json& attribute : body.ItemsOf("AttributesToGet")) {
    const auto name = attribute.As<std::string_view>();
    if (name != "NAME" && name != "TABLE_TYPE" && name != "DEFAULT") attribute.Reject("is not supported");
  }
}

void GetTable(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "Name", "AttributesToGet"});
  CheckAttributes(call.body);
  WriteTable(out.Key("Table"), call.reader().GetTable(call.caller, call.Table(call.body.At("Name"))));
}

void GetTables(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "Expression", "NextToken", "MaxResults", "AttributesToGet"});
  CheckAttributes(call.body);
  const std::optional<Json> expression = call.body.Find("Expression");
  const auto matches = NameFilter(expression ? json_rpc::BoundedText(*expression, 0, 2048) : "");
  const auto page =
      call.reader().ListTables(call.caller, call.Bucket(), ReadName(call.body.At("DatabaseName")), call.Paging(100));
  out.BeginArray("TableList");
  for (const GlueTable& table : page.items) {
    if (matches(table.record.name.name)) WriteTable(out, table);
  }
  out.EndArray().Member("NextToken", page.next_token);
}

void GetTableVersion(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "VersionId"});
  const std::optional<Json> id = call.body.Find("VersionId");
  WriteVersion(out.Key("TableVersion"),
               call.reader().GetVersion(call.caller, call.Table(call.body.At("TableName")),
                                        id ? std::optional(ReadVersionId(*id)) : std::nullopt));
}

void GetTableVersions(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "NextToken", "MaxResults"});
  const auto page = call.reader().ListVersions(call.caller, call.Table(call.body.At("TableName")), call.Paging(100));
  out.BeginArray("TableVersions");
  for (const GlueTable& table : page.items) WriteVersion(out, table);
  out.EndArray().Member("NextToken", page.next_token);
}

// As at AWS, an Iceberg table's partitions are in its own metadata, and Glue has none.
void GetPartitions(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogId", "DatabaseName", "TableName", "Expression", "NextToken", "Segment", "MaxResults",
                       "ExcludeColumnSchema"});
  call.reader().CheckTableExists(call.caller, call.Table(call.body.At("TableName")), "glue:GetPartitions");
  out.BeginArray("Partitions").EndArray();
}

constexpr auto kOperations = std::to_array<Operation>({
    {"GetTable", GetTable},
    {"GetTables", GetTables},
    {"GetTableVersion", GetTableVersion},
    {"GetTableVersions", GetTableVersions},
    {"GetPartitions", GetPartitions},
});

}  // namespace

std::span<const Operation> TableReadOperations() { return kOperations; }

}  // namespace firn::api::glue
