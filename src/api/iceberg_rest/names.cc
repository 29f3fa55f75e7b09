// What tables and views have in common: their names.

#include <array>

#include "api/iceberg_rest/operations.h"
#include "api/parameters.h"

namespace firn::api::iceberg_rest {
namespace {

using catalog::Kind;

template <Kind kKind>
http::Response List(const Call& call) {
  const auto page = call.catalog.tables.List(call.caller, call.bucket, call.Namespace(), kKind, call.Paging());
  JsonWriter out;
  out.BeginObject().BeginArray("identifiers");
  for (const catalog::TableRecord& record : page.items) {
    WriteLevels(out.BeginObject().Key("namespace"), record.name.space).Member("name", record.name.name).EndObject();
  }
  return ReplyWithPage(out.EndArray(), page.next_token);
}

template <Kind kKind>
http::Response Exists(const Call& call) {
  call.catalog.tables.Get(call.caller, call.Name(), kKind);
  return http::EmptyResponse(204);
}

template <Kind kKind>
http::Response Rename(const Call& call) {
  call.catalog.tables.Rename(call.caller, call.ReadIdentifier(call.body.At("source")),
                             call.ReadIdentifier(call.body.At("destination")), kKind);
  return http::EmptyResponse(204);
}

template <Kind kKind>
http::Response Drop(const Call& call) {
  const bool purge = FlagParameter(call.request.query, "purgeRequested");
  call.catalog.tables.Drop(call.caller, call.Name(), kKind, purge ? catalog::State::kPurged : catalog::State::kDropped);
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"listTables", "GET", "/v1/{prefix}/namespaces/{namespace}/tables", List<Kind::kTable>},
    {"tableExists", "HEAD", "/v1/{prefix}/namespaces/{namespace}/tables/{table}", Exists<Kind::kTable>},
    {"renameTable", "POST", "/v1/{prefix}/tables/rename", Rename<Kind::kTable>, RepeatNoContent},
    {"dropTable", "DELETE", "/v1/{prefix}/namespaces/{namespace}/tables/{table}", Drop<Kind::kTable>, RepeatNoContent},
    {"listViews", "GET", "/v1/{prefix}/namespaces/{namespace}/views", List<Kind::kView>},
    {"viewExists", "HEAD", "/v1/{prefix}/namespaces/{namespace}/views/{view}", Exists<Kind::kView>},
    {"renameView", "POST", "/v1/{prefix}/views/rename", Rename<Kind::kView>, RepeatNoContent},
    {"dropView", "DELETE", "/v1/{prefix}/namespaces/{namespace}/views/{view}", Drop<Kind::kView>, RepeatNoContent},
});

}  // namespace

std::span<const Route> NameRoutes() { return kRoutes; }

}  // namespace firn::api::iceberg_rest
