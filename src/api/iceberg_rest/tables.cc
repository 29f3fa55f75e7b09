#include <array>

#include "api/iceberg_rest/signing.h"
#include "api/iceberg_rest/vending.h"
#include "api/parameters.h"
#include "catalog/default_catalog.h"
#include "iceberg/codec/change_json.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/codec/table_json.h"
#include "platform/base/digest.h"
#include "platform/base/log.h"

namespace firn::api::iceberg_rest {
namespace {

// The time tells apart two files that a client wrote to the same location.
std::string EtagOf(const catalog::TableVersion& version, std::string_view snapshots) {
  return Sha256Hex(fmt::format("{} {} {}", snapshots, version.metadata.last_updated_ms, version.location))
      .substr(0, 32);
}

http::Response WithEtag(http::Response response, const catalog::TableVersion& version) {
  response.headers.Add("ETag", Quote(EtagOf(version, "all")));
  return response;
}

http::Response Describe(const catalog::LoadedTable& table) {
  return WithEtag(MetadataReply(table.version->location, table.version->json), *table.version);
}

// For a client that goes on to use the table's files.
http::Response HandOver(const Call& call, const catalog::LoadedTable& table) {
  const auto& [record, version] = table;
  return WithEtag(TableReply(call, record.name, record.warehouse, version->location, version->json), *version);
}

http::Response HandOverById(const Call& call, const std::string& id) {
  return HandOver(call, call.catalog.tables.LoadById(call.caller, catalog::TableId(id)));
}

http::Response DescribeById(const Call& call, const std::string& id) {
  return Describe(call.catalog.tables.LoadById(call.caller, catalog::TableId(id)));
}

http::Response Load(const Call& call) {
  const std::string snapshots = AsciiLower(call.request.query.Find("snapshots").value_or("all"));
  if (snapshots != "all" && snapshots != "refs") Fail(Code::kInvalid, "snapshots must be all or refs");
  const auto [record, version] = call.catalog.tables.Load(call.caller, call.Name());
  const std::string etag = EtagOf(*version, snapshots);
  http::Response response;
  // A client that asks for keys may be reloading just to renew them.
  if (NamesEtag(call.request.headers.Get("if-none-match"), etag) && !Vends(call)) {
    response = http::EmptyResponse(304);
  } else if (snapshots == "refs") {
    response = TableReply(call, record.name, record.warehouse, version->location,
                          iceberg::PrintTableMetadata(version->metadata.WithReferencedSnapshotsOnly()));
  } else {
    response = TableReply(call, record.name, record.warehouse, version->location, version->json);
  }
  response.headers.Add("ETag", Quote(etag));
  return response;
}

bool IsStaged(const Call& call) { return call.body.GetOr("stage-create", false); }

// Trino asks for a location under the namespace's, and older releases cannot parse the bare bucket that a warehouse is.
// So it is shown a folder of the warehouse, which its commit then sets.
http::Response DescribeStaged(const Call& call, const std::string& metadata) {
  const JsonDocument document(metadata);
  const auto warehouse = document.root().Get<std::string>("location");
  const auto wanted = call.body.GetOr<std::string>("location");
  if (!wanted.starts_with(catalog::NominalLocation(call.bucket, call.Namespace()))) {
    return TableReply(call, call.NewName(), warehouse, "", metadata);
  }
  iceberg::TableMetadata table = iceberg::ReadTableMetadata(document.root());
  table.location += "/table";
  return TableReply(call, call.NewName(), warehouse, "", iceberg::PrintTableMetadata(table));
}

// The specification lets a catalog choose the location, as a table bucket does. The reply holds the real one.
http::Response Create(const Call& call) {
  iceberg::TableDefinition definition{.schema = iceberg::ReadSchema(call.body.At("schema")),
                                      .properties = call.body.GetOr<StringMap>("properties")};
  if (const auto spec = call.body.Find("partition-spec")) definition.spec = iceberg::ReadSpec(*spec);
  if (const auto order = call.body.Find("write-order")) definition.order = iceberg::ReadSortOrder(*order);
  const auto location =
      catalog::IsDefaultCatalog(call.bucket) ? call.body.Optional<std::string>("location") : std::nullopt;
  const catalog::Commits& commits = call.catalog.commits;
  if (!IsStaged(call))
    return HandOver(call, commits.Create(call.caller, call.NewName(), std::move(definition), {}, {}, location));
  const catalog::LoadedTable staged = commits.Stage(call.caller, call.NewName(), std::move(definition), location);
  return DescribeStaged(call, staged.version->json.Flatten());
}

http::Response Created(const Call& call, const std::string& result) {
  return IsStaged(call) ? DescribeStaged(call, result) : HandOverById(call, result);
}

http::Response Commit(const Call& call) {
  std::vector<catalog::TableChange> changes;
  changes.push_back({call.Name(), iceberg::ReadChange(call.body)});
  return Describe(call.catalog.commits.Commit(call.caller, changes).front());
}

http::Response CommitTransaction(const Call& call) {
  std::vector<catalog::TableChange> changes;
  for (const Json& one : call.body.At("table-changes").Items()) {
    changes.push_back({call.ReadIdentifier(one.At("identifier")), iceberg::ReadChange(one)});
  }
  call.catalog.commits.Commit(call.caller, changes);
  return http::EmptyResponse(204);
}

http::Response Register(const Call& call) {
  const catalog::TableRecord record = call.catalog.registrar.Register(
      call.caller, call.NewName(), catalog::Kind::kTable, call.body.Get<std::string>("metadata-location"),
      call.body.GetOr("overwrite", false));
  return HandOver(call, {record, call.catalog.versions.Current(record)});
}

http::Response Unregister(const Call& call) {
  // The reply holds the metadata, so the right and the means to read it are proven before the drop.
  call.catalog.tables.Load(call.caller, call.Name());
  const auto record =
      call.catalog.tables.Drop(call.caller, call.Name(), catalog::Kind::kTable, catalog::State::kDropped);
  return DescribeById(call, record.id.value);
}

http::Response ReportMetrics(const Call& call) {
  const catalog::TableRecord table = call.catalog.tables.Get(call.caller, call.Name(), catalog::Kind::kTable);
  constexpr size_t kMaxLoggedBytes = 4 << 10;
  Log(LogLevel::kInfo, "client report")
      .With("request_id", call.request.id)
      .With("table", table.Arn().ToString())
      .With("type", Excerpt(call.body.Get<std::string_view>("report-type")))
      .With("metrics", call.body.At("metrics").Print().substr(0, kMaxLoggedBytes));
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"loadTable", "GET", "/v1/{prefix}/namespaces/{namespace}/tables/{table}", Load},
    {"updateTable", "POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}", Commit, DescribeById},
    {"createTable", "POST", "/v1/{prefix}/namespaces/{namespace}/tables", Create, Created},
    {"commitTransaction", "POST", "/v1/{prefix}/transactions/commit", CommitTransaction, RepeatNoContent},
    {"registerTable", "POST", "/v1/{prefix}/namespaces/{namespace}/register", Register, HandOverById},
    {"unregisterTable", "POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/unregister", Unregister,
     DescribeById},
    {"loadCredentials", "GET", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials", LoadCredentials},
    {"signRequest", "POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/sign", SignRequest},
    {"reportMetrics", "POST", "/v1/{prefix}/namespaces/{namespace}/tables/{table}/metrics", ReportMetrics},
});

}  // namespace

std::span<const Route> TableRoutes() { return kRoutes; }

}  // namespace firn::api::iceberg_rest
