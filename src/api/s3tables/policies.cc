#include <array>

#include "api/s3tables/operations.h"
#include "catalog/resource_policies.h"

namespace firn::api::s3tables {
namespace {

using catalog::HeldPolicy;

// The route says whether it is a table's or a bucket's. The verb is Get, Put or Delete.
HeldPolicy PolicyFor(const Call& call, std::string_view verb) {
  const catalog::Catalog& all = call.catalog;
  if (call.path.Has("name")) {
    return HeldPolicy::OfTable(all.context, all.finder, call.caller, call.Table(),
                               fmt::format("s3tables:{}TablePolicy", verb));
  }
  return HeldPolicy::OfTableBucket(all.context, all.finder, call.caller, call.Bucket(),
                                   fmt::format("s3tables:{}TableBucketPolicy", verb));
}

http::Response Get(const Call& call) {
  return Reply(JsonWriter().BeginObject().Member("resourcePolicy", PolicyFor(call, "Get").Get().document));
}

http::Response Put(const Call& call) {
  call.body.AllowOnly({"resourcePolicy"});
  PolicyFor(call, "Put").Put(call.body.Get<std::string_view>("resourcePolicy"));
  return http::EmptyResponse(200);
}

http::Response Delete(const Call& call) {
  PolicyFor(call, "Delete").Delete();
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"GetTableBucketPolicy", "GET", "/buckets/{bucket}/policy", Get},
    {"PutTableBucketPolicy", "PUT", "/buckets/{bucket}/policy", Put},
    {"DeleteTableBucketPolicy", "DELETE", "/buckets/{bucket}/policy", Delete},
    {"GetTablePolicy", "GET", "/tables/{bucket}/{namespace}/{name}/policy", Get},
    {"PutTablePolicy", "PUT", "/tables/{bucket}/{namespace}/{name}/policy", Put},
    {"DeleteTablePolicy", "DELETE", "/tables/{bucket}/{namespace}/{name}/policy", Delete},
});

}  // namespace

std::span<const Route> PolicyRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
