#include <array>

#include "api/parameters.h"
#include "api/s3tables/operations.h"
#include "api/s3tables/table_definition.h"
#include "maintenance/storage/storage.h"
#include "replication/service_name.h"

namespace firn::api::s3tables {
namespace {

using catalog::Kind;
using catalog::TableRecord;

JsonWriter& Identify(JsonWriter& out, const TableRecord& table) {
  out.Member("name", table.name.name).Member("namespace", std::vector{table.name.space});
  return out.Member("tableARN", table.Arn().ToString());
}

JsonWriter& Summarise(JsonWriter& out, const TableRecord& table) {
  Identify(out, table).Member("type", "customer");
  if (table.replica_of) out.Member("managedByService", replication::kServiceName);
  out.Member("createdAt", FormatIso8601(table.created_at)).Member("modifiedAt", FormatIso8601(table.modified_at));
  return out.Member("namespaceId", table.namespace_id).Member("tableBucketId", table.bucket_id);
}

JsonWriter& Point(JsonWriter& out, const TableRecord& table) {
  return out.Member("versionToken", table.VersionToken()).Member("metadataLocation", table.metadata_location);
}

http::Response Create(const Call& call) {
  call.body.AllowOnly({"name", "format", "metadata", "tags", "encryptionConfiguration", "storageClassConfiguration"});
  if (call.body.Get<std::string_view>("format") != "ICEBERG") call.body.At("format").Reject("must be ICEBERG");
  std::optional<iceberg::TableDefinition> definition;
  if (const auto metadata = call.body.Find("metadata")) definition = ReadTableDefinition(*metadata);
  const catalog::TableName name{call.Bucket(), call.Namespace(), call.body.Get<std::string>("name")};
  const auto tags = call.body.GetOr<StringMap>("tags");
  const access::Caller caller = call.CallerWithSettings();
  const StringMap settings = call.storage.settings().OfNewTable(caller, name, call.body);
  const TableRecord table = call.catalog.commits.Create(caller, name, std::move(definition), tags, settings).record;
  return Reply(JsonWriter()
                   .BeginObject()
                   .Member("tableARN", table.Arn().ToString())
                   .Member("versionToken", table.VersionToken()));
}

TableRecord FindByEitherForm(const Call& call) {
  const http::Fields& query = call.query;
  const bool any_of_name = query.Has("tableBucketARN") || query.Has("namespace") || query.Has("name");
  const bool all_of_name = query.Has("tableBucketARN") && query.Has("namespace") && query.Has("name");
  if (query.Has("tableArn") ? any_of_name : !all_of_name) {
    Fail(Code::kInvalid, "give either tableArn, or tableBucketARN, namespace and name");
  }
  if (!all_of_name) return call.catalog.tables.Get(call.caller, catalog::TableArn::Parse(query.Get("tableArn")));
  const auto bucket = catalog::BucketName::FromArn(query.Get("tableBucketARN"));
  return call.catalog.tables.Get(call.caller, CheckedTableName(bucket, query.Get("namespace"), query.Get("name")),
                                 Kind::kTable);
}

http::Response Get(const Call& call) {
  const TableRecord table = FindByEitherForm(call);
  JsonWriter out;
  Point(Summarise(out.BeginObject(), table), table).Member("warehouseLocation", table.warehouse);
  if (table.replica_of) {
    out.BeginObject("managedTableInformation").BeginObject("replicationInformation");
    out.Member("sourceTableARN", table.replica_of).EndObject().EndObject();
  }
  out.Member("createdBy", table.created_by).Member("modifiedBy", table.modified_by);
  return Reply(out.Member("ownerAccountId", table.name.bucket.account).Member("format", "ICEBERG"));
}

http::Response List(const Call& call) {
  const std::optional<std::string> space = TextParameter(call.query, "namespace");
  if (space) catalog::CheckNamespaceName(*space);
  const auto page = call.catalog.tables.List(call.caller, call.Bucket(), space, Kind::kTable, call.Paging("maxTables"));
  JsonWriter out;
  out.BeginObject().BeginArray("tables");
  for (const TableRecord& table : page.items) Summarise(out.BeginObject(), table).EndObject();
  return Reply(out.EndArray().Member("continuationToken", page.next_token));
}

http::Response Rename(const Call& call) {
  call.body.AllowOnly({"newNamespaceName", "newName", "versionToken"});
  if (!call.body.Find("newNamespaceName") && !call.body.Find("newName")) {
    Fail(Code::kInvalid, "give newNamespaceName, newName or both");
  }
  const catalog::TableName from = call.Table();
  const catalog::TableName to = CheckedTableName(from.bucket, call.body.GetOr("newNamespaceName", from.space),
                                                 call.body.GetOr("newName", from.name));
  call.catalog.tables.Rename(call.caller, from, to, Kind::kTable, call.body.Optional<std::string>("versionToken"));
  return http::EmptyResponse(204);
}

http::Response Delete(const Call& call) {
  call.catalog.tables.Drop(call.caller, call.Table(), Kind::kTable, catalog::State::kPurged,
                           TextParameter(call.query, "versionToken"));
  return http::EmptyResponse(204);
}

http::Response GetLocation(const Call& call) {
  const TableRecord table = call.catalog.tables.GetPointer(call.caller, call.Table());
  return Reply(Point(JsonWriter().BeginObject(), table).Member("warehouseLocation", table.warehouse));
}

http::Response UpdateLocation(const Call& call) {
  call.body.AllowOnly({"versionToken", "metadataLocation"});
  const TableRecord table =
      call.catalog.registrar.UpdateLocation(call.caller, call.Table(), call.body.Get<std::string>("metadataLocation"),
                                            call.body.Get<std::string>("versionToken"));
  return Reply(Point(Identify(JsonWriter().BeginObject(), table), table));
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CreateTable", "PUT", "/tables/{bucket}/{namespace}", Create},
    {"GetTable", "GET", "/get-table", Get, "tableArn tableBucketARN namespace name"},
    {"ListTables", "GET", "/tables/{bucket}", List, "namespace prefix continuationToken maxTables"},
    {"RenameTable", "PUT", "/tables/{bucket}/{namespace}/{name}/rename", Rename},
    {"DeleteTable", "DELETE", "/tables/{bucket}/{namespace}/{name}", Delete, "versionToken"},
    {"GetTableMetadataLocation", "GET", "/tables/{bucket}/{namespace}/{name}/metadata-location", GetLocation},
    {"UpdateTableMetadataLocation", "PUT", "/tables/{bucket}/{namespace}/{name}/metadata-location", UpdateLocation},
});

}  // namespace

std::span<const Route> TableRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
