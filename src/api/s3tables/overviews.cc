// Firn's own operations that tell how things stand.

#include <array>

#include "api/s3tables/operations.h"
#include "ingest/overview.h"
#include "maintenance/storage/usage.h"
#include "replication/replication.h"
#include "replication/source/lag_rows.h"

namespace firn::api::s3tables {
namespace {

http::Response ListRegions(const Call& call) {
  return Reply(JsonWriter().BeginObject().Member("regions", call.catalog.buckets.Regions(call.caller, call.region)));
}

void EndWithAmount(JsonWriter& out, const maintenance::Amount& amount) {
  out.Member("files", amount.files).Member("bytes", amount.bytes).EndObject();
}

http::Response GetUsage(const Call& call) {
  const maintenance::Usage usage = maintenance::MeasureUsage(call.catalog, call.caller, call.OwnTable());
  JsonWriter out;
  out.BeginObject().BeginArray("data_files");
  for (const auto& [bound, amount] : usage.data_files)
    EndWithAmount(out.BeginObject().Member("below_bytes", bound), amount);
  out.EndArray().Member("delete_files", usage.delete_files).Member("rows", usage.rows);
  out.Member("position_deletes", usage.position_deletes).Member("equality_deletes", usage.equality_deletes);
  EndWithAmount(out.BeginObject("live"), usage.live);
  EndWithAmount(out.BeginObject("historical"), usage.historical);
  EndWithAmount(out.BeginObject("unreferenced"), usage.unreferenced);
  return Reply(out);
}

http::Response GetLag(const Call& call) {
  const catalog::Context& context = call.catalog.context;
  const auto table = catalog::TableArn::Parse(call.query.Get("tableArn"));
  const std::vector<replication::Link> links = call.replication.Status(call.caller, table);
  const Instant now = context.clock.Now();
  JsonWriter out;
  out.BeginObject().Member("now_ms", EpochMillis(now)).BeginArray("destinations");
  for (const replication::Link& link : links) {
    out.BeginObject().Member("bucket_arn", link.destination.Arn()).Member("commits_behind", link.commits_behind);
    out.Member("lag_ms", std::max(now - link.behind_since.value_or(now), Millis(0)).count()).BeginArray("history");
    const auto lags =
        context.database.Read([&](db::Transaction& txn) { return replication::lag_rows::Of(txn, link.id); });
    for (const auto& [at, longest] : lags)
      out.BeginObject().Member("at_ms", EpochMillis(at)).Member("lag_ms", longest.count()).EndObject();
    out.EndArray().EndObject();
  }
  return Reply(out.EndArray());
}

template <auto kOverviewOf>
http::Response ListFeeds(const Call& call) {
  JsonWriter out;
  out.BeginObject().BeginArray("items");
  for (const ingest::Overview& one : kOverviewOf(call.ingestion, call.caller)) {
    out.BeginObject().Member("arn", one.arn).Member("name", one.name).Member("status", one.status);
    out.Member("source", one.source).Member("role", one.role).Member("error", one.error);
    out.Member("rows", one.totals.rows)
        .Member("set_aside", one.totals.set_aside)
        .Member("failures", one.totals.failures);
    if (one.totals.written_at) out.Member("written_at_ms", EpochMillis(*one.totals.written_at));
    out.Member("lag_ms", one.lag.count()).BeginArray("tables");
    for (const catalog::TableName& table : one.tables) {
      out.BeginObject().Member("bucket", table.bucket.name).Member("namespace", table.space).Member("name", table.name);
      out.EndObject();
    }
    out.EndArray().EndObject();
  }
  return Reply(out.EndArray());
}

constexpr auto kRoutes = std::to_array<Route>({
    {"ListRegions", "GET", "/firn/regions", ListRegions},
    {"GetTableUsage", "GET", "/firn/tables/{bucket}/{namespace}/{name}/usage", GetUsage},
    {"GetReplicationLag", "GET", "/firn/replication-lag", GetLag, "tableArn"},
    {"ListIntegrationFigures", "GET", "/firn/integrations", ListFeeds<ingest::OverviewOfIntegrations>},
    {"ListStreamFigures", "GET", "/firn/streams", ListFeeds<ingest::OverviewOfStreams>},
});

}  // namespace

std::span<const Route> OverviewRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
