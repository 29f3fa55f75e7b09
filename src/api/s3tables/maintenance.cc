#include <array>

#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

using maintenance::CompactionSettings;
using maintenance::RemovalSettings;
using maintenance::SnapshotSettings;
using maintenance::Step;
using maintenance::TableStatus;

Json ValueOf(const Call& call) {
  call.body.AllowOnly({"value"});
  return call.body.At("value");
}

TableStatus StatusByName(const Call& call, std::string_view action) {
  return call.maintenance.StatusOf(
      call.catalog.finder.Table(call.caller, call.Table(), catalog::Kind::kTable, {action}));
}

catalog::TableArn ArnOf(const Call& call) { return catalog::TableArn::Parse(call.query.Get("tableArn")); }

TableStatus StatusByArn(const Call& call, std::string_view action) {
  return call.maintenance.StatusOf(call.catalog.finder.Table(call.caller, ArnOf(call), {action}));
}

// Returns the run that it described.
const maintenance::Run* Describe(JsonWriter& out, const Call& call, const TableStatus& status, Step step,
                                 std::string_view not_yet_run) {
  const auto found = status.latest.find(step);
  const maintenance::Run* run = found == status.latest.end() ? nullptr : &found->second;
  const bool enabled = call.maintenance.RunsUnasked(step, status.configuration);
  const std::string_view ended = run != nullptr && run->failure ? "Failed" : "Successful";
  const std::string_view when_enabled = run == nullptr ? not_yet_run : ended;
  out.Member("status", enabled ? when_enabled : "Disabled");
  if (run != nullptr) out.Member("lastRunTimestamp", FormatIso8601(run->ended_at));
  if (run != nullptr && enabled) out.Member("failureMessage", run->failure);
  return run;
}

http::Response PutTable(const Call& call) {
  call.maintenance.Configure(call.caller, call.Table(), call.path.Get("type"), ValueOf(call));
  return http::EmptyResponse(204);
}

http::Response GetTable(const Call& call) {
  const TableStatus status = StatusByName(call, "s3tables:GetTableMaintenanceConfiguration");
  JsonWriter out;
  out.BeginObject().Member("tableARN", status.table.Arn().ToString()).BeginObject("configuration");
  out.Key(CompactionSettings::kName).Raw(Print(status.configuration.compaction));
  out.Key(SnapshotSettings::kName).Raw(Print(status.configuration.snapshots));
  return Reply(out.EndObject());
}

http::Response GetJobStatus(const Call& call) {
  const TableStatus status = StatusByName(call, "s3tables:GetTableMaintenanceJobStatus");
  JsonWriter out;
  out.BeginObject().Member("tableARN", status.table.Arn().ToString()).BeginObject("status");
  for (const auto& [name, step] :
       {std::pair(CompactionSettings::kName, Step::kCompaction),
        std::pair(SnapshotSettings::kName, Step::kSnapshotExpiry), std::pair(RemovalSettings::kName, Step::kRemoval)}) {
    Describe(out.BeginObject(name), call, status, step, "Not_Yet_Run");
    out.EndObject();
  }
  return Reply(out.EndObject());
}

http::Response PutBucket(const Call& call) {
  call.maintenance.Configure(call.caller, call.Bucket(), call.path.Get("type"), ValueOf(call));
  return http::EmptyResponse(204);
}

http::Response GetBucket(const Call& call) {
  const RemovalSettings settings = call.maintenance.BucketSettings(call.caller, call.Bucket());
  JsonWriter out;
  out.BeginObject().Member("tableBucketARN", call.Bucket().Arn()).BeginObject("configuration");
  return Reply(out.Key(RemovalSettings::kName).Raw(Print(settings)).EndObject());
}

http::Response PutRecordExpiration(const Call& call) {
  call.maintenance.ConfigureRecordExpiration(call.caller, ArnOf(call), ValueOf(call));
  return http::EmptyResponse(204);
}

http::Response GetRecordExpiration(const Call& call) {
  const TableStatus status = StatusByArn(call, "s3tables:GetTableRecordExpirationConfiguration");
  return Reply(JsonWriter().BeginObject().Key("configuration").Raw(Print(status.configuration.records)));
}

http::Response GetRecordExpirationStatus(const Call& call) {
  const TableStatus status = StatusByArn(call, "s3tables:GetTableRecordExpirationJobStatus");
  JsonWriter out;
  if (const auto* run = Describe(out.BeginObject(), call, status, Step::kRecordExpiration, "NotYetRun")) {
    out.BeginObject("metrics").Member("deletedDataFiles", run->outcome.before.files);
    out.Member("deletedRecords", run->outcome.rows_removed).Member("removedFilesSize", run->outcome.before.bytes);
    out.EndObject();
  }
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"GetTableBucketMaintenanceConfiguration", "GET", "/buckets/{bucket}/maintenance", GetBucket},
    {"PutTableBucketMaintenanceConfiguration", "PUT", "/buckets/{bucket}/maintenance/{type}", PutBucket},
    {"GetTableMaintenanceConfiguration", "GET", "/tables/{bucket}/{namespace}/{name}/maintenance", GetTable},
    {"PutTableMaintenanceConfiguration", "PUT", "/tables/{bucket}/{namespace}/{name}/maintenance/{type}", PutTable},
    {"GetTableMaintenanceJobStatus", "GET", "/tables/{bucket}/{namespace}/{name}/maintenance-job-status", GetJobStatus},
    {"GetTableRecordExpirationConfiguration", "GET", "/table-record-expiration", GetRecordExpiration, "tableArn"},
    {"PutTableRecordExpirationConfiguration", "PUT", "/table-record-expiration", PutRecordExpiration, "tableArn"},
    {"GetTableRecordExpirationJobStatus", "GET", "/table-record-expiration-job-status", GetRecordExpirationStatus,
     "tableArn"},
});

}  // namespace

std::span<const Route> MaintenanceRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
