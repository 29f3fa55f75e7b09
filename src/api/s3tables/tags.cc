#include <array>

#include "access/policy/request_keys.h"
#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

http::Response List(const Call& call) {
  return Reply(JsonWriter().BeginObject().Member("tags", call.catalog.tags.List(call.caller, call.path.Get("arn"))));
}

http::Response Tag(const Call& call) {
  call.body.AllowOnly({"tags"});
  call.catalog.tags.Add(call.CallerWithSettings(), call.path.Get("arn"), call.body.Get<StringMap>("tags"));
  return Reply(JsonWriter().BeginObject());
}

http::Response Untag(const Call& call) {
  const std::vector<std::string> keys = call.query.All("tagKeys");
  call.catalog.tags.Remove(access::policy::RemovingTags(call.caller, keys), call.path.Get("arn"), keys);
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"ListTagsForResource", "GET", "/tag/{arn}", List},
    {"TagResource", "POST", "/tag/{arn}", Tag},
    {"UntagResource", "DELETE", "/tag/{arn}", Untag, "tagKeys"},
});

}  // namespace

std::span<const Route> TagRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
