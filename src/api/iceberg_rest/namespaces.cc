#include <array>
#include <set>

#include "api/iceberg_rest/operations.h"
#include "catalog/default_catalog.h"

namespace firn::api::iceberg_rest {
namespace {

http::Response Describe(const Call& call, const std::string& name, StringMap properties) {
  if (!catalog::IsDefaultCatalog(call.bucket))
    properties.emplace("location", catalog::NominalLocation(call.bucket, name));
  return Reply(WriteLevels(JsonWriter().BeginObject().Key("namespace"), name).Member("properties", properties));
}

http::Response List(const Call& call) {
  const std::string parent = NamespaceFromUrl(call.request.query.Get("parent"));
  const auto page = call.catalog.namespaces.List(call.caller, call.bucket, parent, call.Paging());
  JsonWriter out;
  out.BeginObject().BeginArray("namespaces");
  for (const catalog::NamespaceRecord& space : page.items) WriteLevels(out, space.name);
  return ReplyWithPage(out.EndArray(), page.next_token);
}

std::string NameInBody(const Call& call) { return JoinLevels(call.body.Get<std::vector<std::string>>("namespace")); }

http::Response Created(const Call& call, const std::string& /*result*/) {
  return Describe(call, NameInBody(call), call.body.GetOr<StringMap>("properties"));
}

http::Response Create(const Call& call) {
  call.catalog.namespaces.Create(call.caller, call.bucket, NameInBody(call), call.body.GetOr<StringMap>("properties"));
  return Created(call, "");
}

http::Response Load(const Call& call) {
  const catalog::NamespaceRecord space = call.catalog.namespaces.Get(call.caller, call.bucket, call.Namespace());
  return Describe(call, space.name, space.properties);
}

http::Response Exists(const Call& call) {
  call.catalog.namespaces.Get(call.caller, call.bucket, call.Namespace());
  return http::EmptyResponse(204);
}

http::Response Drop(const Call& call) {
  call.catalog.namespaces.Delete(call.caller, call.bucket, call.Namespace());
  return http::EmptyResponse(204);
}

http::Response DescribeUpdate(const Call& call, const std::vector<std::string>& missing) {
  JsonWriter out;
  out.BeginObject().BeginArray("updated");
  for (const auto& [key, value] : call.body.GetOr<StringMap>("updates")) out.Value(key);
  out.EndArray().BeginArray("removed");
  const std::set<std::string_view> absent(missing.begin(), missing.end());
  for (const std::string& key : call.body.GetOr<std::vector<std::string>>("removals")) {
    if (!absent.contains(key)) out.Value(key);
  }
  return Reply(out.EndArray().Member("missing", missing));
}

http::Response Update(const Call& call) {
  return DescribeUpdate(call, call.catalog.namespaces.UpdateProperties(
                                  call.caller, call.bucket, call.Namespace(), call.body.GetOr<StringMap>("updates"),
                                  call.body.GetOr<std::vector<std::string>>("removals")));
}

http::Response Updated(const Call& call, const std::string& result) {
  const JsonDocument missing(result);
  return DescribeUpdate(call, missing.root().As<std::vector<std::string>>());
}

constexpr auto kRoutes = std::to_array<Route>({
    {"listNamespaces", "GET", "/v1/{prefix}/namespaces", List},
    {"createNamespace", "POST", "/v1/{prefix}/namespaces", Create, Created},
    {"loadNamespaceMetadata", "GET", "/v1/{prefix}/namespaces/{namespace}", Load},
    {"namespaceExists", "HEAD", "/v1/{prefix}/namespaces/{namespace}", Exists},
    {"dropNamespace", "DELETE", "/v1/{prefix}/namespaces/{namespace}", Drop, RepeatNoContent},
    {"updateProperties", "POST", "/v1/{prefix}/namespaces/{namespace}/properties", Update, Updated},
});

}  // namespace

std::span<const Route> NamespaceRoutes() { return kRoutes; }

}  // namespace firn::api::iceberg_rest
