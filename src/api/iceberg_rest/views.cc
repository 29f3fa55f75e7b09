#include <array>

#include "api/iceberg_rest/operations.h"
#include "iceberg/codec/change_json.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/codec/view_json.h"

namespace firn::api::iceberg_rest {
namespace {

http::Response Describe(const catalog::ViewVersion& view) { return MetadataReply(view.location, view.json); }

http::Response DescribeById(const Call& call, const std::string& id) {
  return Describe(call.catalog.views.LoadById(call.caller, catalog::TableId(id)));
}

http::Response Create(const Call& call) {
  iceberg::ViewVersion version = iceberg::ReadViewVersion(call.body.At("view-version"));
  version.schema_id = iceberg::SchemaId(iceberg::kLastAdded);
  const iceberg::ViewChange definition{
      .updates = {iceberg::AddSchema{iceberg::ReadSchema(call.body.At("schema"))}, iceberg::AddViewVersion{version},
                  iceberg::SetCurrentViewVersion{iceberg::ViewVersionId(iceberg::kLastAdded)},
                  iceberg::SetProperties{call.body.GetOr<StringMap>("properties")}}};
  return Describe(call.catalog.views.Create(call.caller, call.NewName(), definition));
}

http::Response Load(const Call& call) { return Describe(call.catalog.views.Load(call.caller, call.Name())); }

http::Response Replace(const Call& call) {
  return Describe(call.catalog.views.Commit(call.caller, call.Name(), iceberg::ReadViewChange(call.body)));
}

http::Response Register(const Call& call) {
  const catalog::TableRecord record = call.catalog.registrar.Register(
      call.caller, call.NewName(), catalog::Kind::kView, call.body.Get<std::string>("metadata-location"), false);
  // The caller could read the file, and may lack the right to load what it has made of it.
  return Describe(
      catalog::ReadViewFile(call.catalog.context.store, record.metadata_location.value(), catalog::Blame::kStore));
}

constexpr auto kRoutes = std::to_array<Route>({
    {"createView", "POST", "/v1/{prefix}/namespaces/{namespace}/views", Create, DescribeById},
    {"loadView", "GET", "/v1/{prefix}/namespaces/{namespace}/views/{view}", Load},
    {"replaceView", "POST", "/v1/{prefix}/namespaces/{namespace}/views/{view}", Replace, DescribeById},
    {"registerView", "POST", "/v1/{prefix}/namespaces/{namespace}/register-view", Register, DescribeById},
});

}  // namespace

std::span<const Route> ViewRoutes() { return kRoutes; }

}  // namespace firn::api::iceberg_rest
