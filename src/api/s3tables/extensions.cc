// Firn's own operations, which AWS lacks. They are signed like the others.

#include <array>

#include "api/s3tables/operations.h"
#include "maintenance/storage/storage.h"

namespace firn::api::s3tables {
namespace {

using catalog::TableRecord;

template <typename Runs>
JsonWriter& PrintRuns(JsonWriter& out, std::string_view key, const Runs& runs) {
  out.BeginArray(key);
  for (const maintenance::Run& run : runs) out.Raw(run.Print());
  return out.EndArray();
}

http::Response Ask(const Call& call, const catalog::TableId& table) {
  const std::string id = call.maintenance.Ask(call.caller, table, maintenance::Wishes::Read(call.body));
  return Reply(JsonWriter().BeginObject().Member("request_id", id));
}

http::Response Maintain(const Call& call) {
  return Ask(call, call.catalog.tables.Get(call.caller, call.OwnTable(), catalog::Kind::kTable).id);
}

http::Response MaintainDropped(const Call& call) {
  return Ask(call, catalog::TableId(std::string(call.path.Get("id"))));
}

http::Response Follow(const Call& call) {
  const maintenance::Request request = call.maintenance.Follow(call.caller, std::string(call.path.Get("id")));
  JsonWriter out;
  out.BeginObject().Member("ended", request.ended).Member("progress", request.progress);
  return Reply(PrintRuns(out, "runs", request.runs));
}

http::Response History(const Call& call) {
  const std::vector<maintenance::Run> history = call.maintenance.History(call.caller, call.OwnTable());
  const TableRecord table = call.catalog.tables.Get(call.caller, call.OwnTable(), catalog::Kind::kTable);
  std::vector<maintenance::Run> latest;
  for (const auto& [step, run] : call.maintenance.StatusOf(table).latest) latest.push_back(run);
  JsonWriter out;
  return Reply(PrintRuns(PrintRuns(out.BeginObject(), "latest", latest), "history", history));
}

http::Response ListDropped(const Call& call) {
  JsonWriter out;
  out.BeginObject().BeginArray("tables");
  for (const TableRecord& table : call.catalog.dropped.Find(call.caller, call.OwnTable())) {
    out.BeginObject().Member("id", table.id).Member("namespace", table.name.space).Member("name", table.name.name);
    out.Member("dropped_at_ms", EpochMillis(table.dropped_at.value()));
    if (table.state != catalog::State::kDropped) {
      out.Member("erased_at_ms", EpochMillis(*table.dropped_at + call.maintenance.options().undrop_period));
    }
    out.EndObject();
  }
  return Reply(out.EndArray());
}

http::Response Undrop(const Call& call) {
  call.body.AllowOnly({"id"});
  const TableRecord table =
      call.catalog.dropped.Restore(call.caller, call.body.Get<catalog::TableId>("id"), call.OwnTable());
  return Reply(JsonWriter().BeginObject().Member("table_arn", table.Arn().ToString()));
}

http::Response GetStorage(const Call& call) {
  const maintenance::StorageStatus status = call.storage.StatusOf(call.caller, call.OwnTable());
  JsonWriter out;
  out.BeginObject().Member("storage_class", status.storage_class).BeginObject("tiers");
  for (size_t tier = 0; tier < status.tiers.size(); ++tier) {
    const maintenance::Amount& amount = status.tiers.at(tier);
    out.BeginObject(maintenance::kTierNames.at(tier)).Member("files", amount.files).Member("bytes", amount.bytes);
    out.EndObject();
  }
  out.EndObject();
  if (!status.note.empty()) out.Member("note", status.note);
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"MaintainTable", "POST", "/firn/tables/{bucket}/{namespace}/{name}/maintenance", Maintain},
    {"ListMaintenanceRuns", "GET", "/firn/tables/{bucket}/{namespace}/{name}/maintenance", History},
    {"ListDroppedTables", "GET", "/firn/tables/{bucket}/{namespace}/{name}/dropped", ListDropped},
    {"ListBucketDroppedTables", "GET", "/firn/buckets/{bucket}/dropped", ListDropped},
    {"UndropTable", "POST", "/firn/tables/{bucket}/{namespace}/{name}/undrop", Undrop},
    {"GetTableStorage", "GET", "/firn/tables/{bucket}/{namespace}/{name}/storage", GetStorage},
    {"MaintainDroppedTable", "POST", "/firn/dropped-tables/{id}/maintenance", MaintainDropped},
    {"GetMaintenanceRequest", "GET", "/firn/maintenance-requests/{id}", Follow},
});

}  // namespace

std::span<const Route> ExtensionRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
