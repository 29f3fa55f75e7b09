#include "api/iceberg_rest/operations.h"

#include "api/parameters.h"

namespace firn::api::iceberg_rest {

std::string Call::Namespace() const { return NamespaceFromUrl(path.Get("namespace")); }

catalog::TableName Call::Name() const {
  return {bucket, Namespace(), std::string(path.Find("table").value_or(path.Get("view")))};
}

catalog::TableName Call::NewName() const { return {bucket, Namespace(), body.Get<std::string>("name")}; }

catalog::TableName Call::ReadIdentifier(const Json& identifier) const {
  return {bucket, JoinLevels(identifier.Get<std::vector<std::string>>("namespace")),
          identifier.Get<std::string>("name")};
}

catalog::PageRequest Call::Paging() const {
  const auto size = static_cast<size_t>(IntegerParameter(request.query, "pageSize", 1000, 1, INT32_MAX));
  if (!request.query.Has("pageToken")) return {.limit = INT32_MAX};
  return {.token = std::string(request.query.Get("pageToken")), .limit = size};
}

// A dot inside a level is kept apart from those between levels. No namespace can have the result as its name.
std::string JoinLevels(const std::vector<std::string>& levels) {
  std::vector<std::string> spelled;
  spelled.reserve(levels.size());
  for (const std::string& level : levels) {
    spelled.push_back(level.find('.') == std::string::npos ? level : "`" + level + "`");
  }
  return Join(spelled, ".");
}

std::string NamespaceFromUrl(std::string_view text) {
  const std::vector<std::string_view> levels = Split(text, '\x1F');
  return JoinLevels({levels.begin(), levels.end()});
}

JsonWriter& WriteLevels(JsonWriter& out, const std::string& space) { return out.Value(Split(space, '.')); }

http::Response Reply(JsonWriter& out) { return http::JsonResponse(out.EndObject().TakeRope()); }

http::Response ReplyWithPage(JsonWriter& out, const std::optional<std::string>& next_token) {
  out.Key("next-page-token");
  return Reply(next_token ? out.Value(*next_token) : out.Null());
}

http::Response MetadataReply(const std::string& location, const Rope& metadata) {
  JsonWriter out;
  out.BeginObject();
  if (!location.empty()) out.Member("metadata-location", location);
  return Reply(out.Key("metadata").Splice(metadata).Member("config", StringMap()));
}

http::Response RepeatNoContent(const Call& /*call*/, const std::string& /*result*/) { return http::EmptyResponse(204); }

const std::vector<Route>& CatalogRoutes() {
  static const std::vector<Route> all = [] {
    std::vector<Route> routes;
    for (const auto group : {TableRoutes(), NameRoutes(), NamespaceRoutes(), ViewRoutes()}) {
      routes.insert(routes.end(), group.begin(), group.end());
    }
    return routes;
  }();
  return all;
}

}  // namespace firn::api::iceberg_rest
