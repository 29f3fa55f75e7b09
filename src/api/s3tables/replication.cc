// AWS's operations on replication, and Firn's own for failover.

#include "replication/replication.h"

#include <array>

#include "api/parameters.h"
#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

using replication::Link;

std::string_view Required(const Call& call, std::string_view parameter) {
  const std::optional<std::string_view> value = call.query.Find(parameter);
  if (!value) Fail(Code::kInvalid, "the parameter {} is missing", parameter);
  return *value;
}

catalog::TableArn TableOf(const Call& call) { return catalog::TableArn::Parse(Required(call, "tableArn")); }
catalog::BucketName BucketOf(const Call& call) {
  return catalog::BucketName::FromArn(Required(call, "tableBucketARN"));
}

template <auto kHolderOf>
http::Response Put(const Call& call) {
  call.body.AllowOnly({"configuration"});
  const std::string token =
      call.replication.rules().Put(call.caller, kHolderOf(call), TextParameter(call.query, "versionToken"),
                                   replication::Rule::Read(call.body.At("configuration")));
  return Reply(JsonWriter().BeginObject().Member("versionToken", token).Member("status", "success"));
}

template <auto kHolderOf>
http::Response Get(const Call& call) {
  const replication::Rule rule = call.replication.rules().Get(call.caller, kHolderOf(call));
  return Reply(JsonWriter().BeginObject().Member("versionToken", rule.token).Key("configuration").Raw(rule.Print()));
}

template <auto kHolderOf>
http::Response Delete(const Call& call) {
  call.replication.rules().Delete(call.caller, kHolderOf(call), TextParameter(call.query, "versionToken"));
  return http::EmptyResponse(204);
}

http::Response GetStatus(const Call& call) {
  const catalog::TableArn table = TableOf(call);
  JsonWriter out;
  out.BeginObject().Member("sourceTableArn", table.ToString()).BeginArray("destinations");
  for (const Link& link : call.replication.Status(call.caller, table)) {
    out.BeginObject().Member("replicationStatus", link.Status());
    out.Member("destinationTableBucketArn", link.destination.Arn()).Member("destinationTableArn", link.replica);
    if (link.copied && link.copied_at) {
      out.BeginObject("lastSuccessfulReplicatedUpdate").Member("metadataLocation", link.copied->metadata_location);
      out.Member("timestamp", FormatIso8601(*link.copied_at)).EndObject();
    }
    out.Member("failureMessage", link.message).EndObject();
  }
  return Reply(out.EndArray());
}

JsonWriter& BeginTable(JsonWriter& out, const catalog::TableRecord& table) {
  out.BeginObject().Member("table", table.name.bucket.name + "." + table.name.ToString());
  return out.Member("table_arn", table.Arn().ToString());
}

http::Response Promote(const Call& call) {
  call.body.AllowOnly({});
  JsonWriter out;
  out.BeginObject().BeginArray("tables");
  for (const auto& [table, held] : call.replication.failover().Promote(call.caller, call.OwnTable())) {
    BeginTable(out, table).Member("promoted", held.has_value());
    if (held) {
      out.BeginObject("last_commit").Member("snapshot_id", held->main).Member("sequence_number", held->sequence);
      out.Member("committed_at", FormatIso8601(FromEpochMillis(held->committed_ms)));
      out.Member("source_metadata_location", held->metadata_location).EndObject();
    }
    out.EndObject();
  }
  return Reply(out.EndArray());
}

http::Response Demote(const Call& call) {
  call.body.AllowOnly({"discard"});
  const bool discard = call.body.GetOr("discard", false);
  JsonWriter out;
  out.BeginObject().Member("discarded", discard).BeginArray("tables");
  for (const auto& [table, source, losses] :
       call.replication.failover().Demote(call.caller, call.OwnTable(), discard)) {
    BeginTable(out, table).Member("new_source", source).Member("losses", losses).EndObject();
  }
  return Reply(out.EndArray());
}

constexpr auto kRoutes = std::to_array<Route>({
    {"PutTableBucketReplication", "PUT", "/table-bucket-replication", Put<BucketOf>, "tableBucketARN versionToken"},
    {"GetTableBucketReplication", "GET", "/table-bucket-replication", Get<BucketOf>, "tableBucketARN"},
    {"DeleteTableBucketReplication", "DELETE", "/table-bucket-replication", Delete<BucketOf>,
     "tableBucketARN versionToken"},
    {"PutTableReplication", "PUT", "/table-replication", Put<TableOf>, "tableArn versionToken"},
    {"GetTableReplication", "GET", "/table-replication", Get<TableOf>, "tableArn"},
    {"DeleteTableReplication", "DELETE", "/table-replication", Delete<TableOf>, "tableArn versionToken"},
    {"GetTableReplicationStatus", "GET", "/replication-status", GetStatus, "tableArn"},
    {"PromoteTable", "POST", "/firn/tables/{bucket}/{namespace}/{name}/promote", Promote},
    {"PromoteTableBucket", "POST", "/firn/buckets/{bucket}/promote", Promote},
    {"DemoteTable", "POST", "/firn/tables/{bucket}/{namespace}/{name}/demote", Demote},
    {"DemoteTableBucket", "POST", "/firn/buckets/{bucket}/demote", Demote},
});

}  // namespace

std::span<const Route> ReplicationRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
