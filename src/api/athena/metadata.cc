#include <algorithm>
#include <array>

#include "api/athena/operations.h"
#include "api/name_filter.h"
#include "catalog/catalog.h"
#include "catalog/default_catalog.h"
#include "catalog/glue/glue_reader.h"
#include "platform/aws/arn.h"

namespace firn::api::athena {
namespace {

using catalog::GlueReader;

// Checks the action on the catalog that a member names. The reader then checks Glue's.
catalog::BucketName UseCatalog(const Call& call, std::string_view action, std::string_view key = "CatalogName") {
  const std::string& account = call.caller.account;
  catalog::BucketName bucket = catalog::CatalogNamed(account, call.region, call.body.Get<std::string_view>(key));
  const aws::Arn arn{"athena", call.region, account, "datacatalog/" + catalog::CatalogName(bucket)};
  call.catalog.context.authorizer.Check(call.caller, action, {arn.ToString(), account});
  return bucket;
}

std::string LowerName(const Call& call, std::string_view key) {
  return AsciiLower(json_rpc::BoundedText(call.body.At(key), 1, 255));
}

// Nothing if the request wants all.
std::optional<std::vector<std::string>> AttributesToGet(const Call& call, std::string_view known) {
  const std::vector<Json> items = call.body.ItemsOf("AttributesToGet");
  for (const Json& item : items) {
    if (std::ranges::count(Split(known, ' '), item.As<std::string_view>()) == 0) item.Reject("is not an attribute");
  }
  return items.empty() ? std::nullopt : call.body.Optional<std::vector<std::string>>("AttributesToGet");
}

void ListDataCatalogs(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"NextToken", "MaxResults", "WorkGroup"});
  call.catalog.context.authorizer.Check(call.caller, "athena:ListDataCatalogs", {"*", call.caller.account});
  out.BeginArray("DataCatalogsSummary").BeginObject().Member("CatalogName", catalog::kDefaultCatalog);
  out.Member("Type", "GLUE").Member("Status", "CREATE_COMPLETE").EndObject().EndArray();
}

void GetDataCatalog(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"Name", "WorkGroup"});
  const catalog::BucketName bucket = UseCatalog(call, "athena:GetDataCatalog", "Name");
  if (!catalog::IsDefaultCatalog(bucket)) call.catalog.buckets.Get(call.caller, bucket);
  out.BeginObject("DataCatalog").Member("Name", catalog::CatalogName(bucket)).Member("Type", "GLUE");
  out.Member("Status", "CREATE_COMPLETE").Member("Parameters", StringMap{{"catalog-id", catalog::CatalogId(bucket)}});
  out.EndObject();
}

void WriteDatabase(const catalog::NamespaceRecord& database, JsonWriter& out) {
  StringMap parameters = database.properties;
  out.BeginObject().Member("Name", database.name);
  if (const auto comment = parameters.extract(std::string(catalog::kCommentProperty))) {
    out.Member("Description", comment.mapped());
  }
  parameters.erase(std::string(catalog::kLocationProperty));
  out.Member("Parameters", parameters).EndObject();
}

void GetDatabase(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogName", "DatabaseName", "WorkGroup"});
  const catalog::BucketName bucket = UseCatalog(call, "athena:GetDatabase");
  WriteDatabase(GlueReader(call.catalog).GetDatabase(call.caller, bucket, LowerName(call, "DatabaseName")),
                out.Key("Database"));
}

void ListDatabases(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogName", "NextToken", "MaxResults", "WorkGroup", "AttributesToGet"});
  const bool names_only = AttributesToGet(call, "NAME").has_value();
  const catalog::BucketName bucket = UseCatalog(call, "athena:ListDatabases");
  const auto page = GlueReader(call.catalog).ListDatabases(call.caller, bucket, call.Paging());
  out.BeginArray("DatabaseList");
  for (const catalog::NamespaceRecord& database : page.items) {
    if (names_only) {
      out.BeginObject().Member("Name", database.name).EndObject();
    } else {
      WriteDatabase(database, out);
    }
  }
  out.EndArray().Member("NextToken", page.next_token);
}

void WriteTable(const catalog::GlueTable& table, JsonWriter& out) {
  out.BeginObject().Member("Name", table.record.name.name).Member("TableType", table.type);
  json_rpc::WriteTime(out, "CreateTime", table.record.created_at);
  out.BeginArray("Columns");
  for (const catalog::GlueColumn& column : table.columns) {
    out.BeginObject().Member("Name", column.name).Member("Type", column.type).Member("Comment", column.comment);
    out.EndObject();
  }
  StringMap parameters = table.parameters;
  if (table.location) parameters.emplace("location", *table.location);
  if (table.description) parameters.emplace("comment", *table.description);
  // Iceberg's partitions are hidden.
  out.EndArray().BeginArray("PartitionKeys").EndArray().Member("Parameters", parameters).EndObject();
}

void GetTableMetadata(const Call& call, JsonWriter& out) {
  call.body.AllowOnly({"CatalogName", "DatabaseName", "TableName", "WorkGroup"});
  const catalog::TableName name{UseCatalog(call, "athena:GetTableMetadata"), LowerName(call, "DatabaseName"),
                                LowerName(call, "TableName")};
  WriteTable(GlueReader(call.catalog).GetTable(call.caller, name), out.Key("TableMetadata"));
}

// The filter applies to each page, so one may be short or empty although more follow.
void ListTableMetadata(const Call& call, JsonWriter& out) {
  call.body.AllowOnly(
      {"CatalogName", "DatabaseName", "Expression", "NextToken", "MaxResults", "WorkGroup", "AttributesToGet"});
  const auto attributes = AttributesToGet(call, "NAME TABLE_TYPE");
  const auto matches = NameFilter(OptionalText(call.body, "Expression", 0, 256).value_or(""));
  const catalog::BucketName bucket = UseCatalog(call, "athena:ListTableMetadata");
  const auto page =
      GlueReader(call.catalog).ListTables(call.caller, bucket, LowerName(call, "DatabaseName"), call.Paging());
  out.BeginArray("TableMetadataList");
  for (const catalog::GlueTable& table : page.items) {
    if (!matches(table.record.name.name)) continue;
    if (!attributes) {
      WriteTable(table, out);
      continue;
    }
    out.BeginObject().Member("Name", table.record.name.name);
    if (std::ranges::count(*attributes, "TABLE_TYPE") > 0) out.Member("TableType", table.type);
    out.EndObject();
  }
  out.EndArray().Member("NextToken", page.next_token);
}

constexpr auto kOperations = std::to_array<Operation>({
    {"ListDataCatalogs", ListDataCatalogs},
    {"GetDataCatalog", GetDataCatalog},
    {"ListDatabases", ListDatabases},
    {"GetDatabase", GetDatabase},
    {"ListTableMetadata", ListTableMetadata},
    {"GetTableMetadata", GetTableMetadata},
});

}  // namespace

std::span<const Operation> MetadataOperations() { return kOperations; }

}  // namespace firn::api::athena
