#include <array>

#include "api/s3/operations.h"
#include "catalog/resource_policies.h"
#include "platform/base/json_writer.h"

namespace firn::api::s3 {
namespace {

catalog::HeldPolicy PolicyFor(const Call& call, std::string_view action) {
  return catalog::HeldPolicy::OfObjectBucket(call.catalog.context, call.caller, call.path.bucket, action);
}

http::Response Get(const Call& call) {
  return http::JsonResponse(JsonWriter().Raw(PolicyFor(call, "s3:GetBucketPolicy").Get().document).TakeRope());
}

http::Response Put(const Call& call) {
  if (EqualsIgnoringCase(call.request.headers.Get("x-amz-confirm-remove-self-bucket-access"), "true")) {
    Fail(Code::kNotImplemented,
         "ConfirmRemoveSelfBucketAccess is not implemented: the root can always change a policy");
  }
  const Body body = call.ReadBody();
  PolicyFor(call, "s3:PutBucketPolicy").Put(body.text);
  return http::EmptyResponse(204);
}

http::Response Delete(const Call& call) {
  PolicyFor(call, "s3:DeleteBucketPolicy").Delete();
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"GetBucketPolicy", "GET", Target::kBucket, "policy", Get, "policy"},
    {"PutBucketPolicy", "PUT", Target::kBucket, "policy", Put, "policy"},
    {"DeleteBucketPolicy", "DELETE", Target::kBucket, "policy", Delete, "policy"},
});

}  // namespace

std::span<const Route> PolicyRoutes() { return kRoutes; }

}  // namespace firn::api::s3
