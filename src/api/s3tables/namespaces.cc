#include <array>

#include "api/s3tables/operations.h"

namespace firn::api::s3tables {
namespace {

JsonWriter& Describe(JsonWriter& out, const catalog::BucketName& bucket, const catalog::NamespaceRecord& space) {
  out.Member("namespace", std::vector{space.name}).Member("createdAt", FormatIso8601(space.created_at));
  out.Member("createdBy", space.created_by).Member("ownerAccountId", bucket.account);
  return out.Member("namespaceId", space.id).Member("tableBucketId", space.bucket_id);
}

http::Response Create(const Call& call) {
  call.body.AllowOnly({"namespace"});
  const auto levels = call.body.Get<std::vector<std::string>>("namespace");
  if (levels.size() != 1 || levels[0].find('.') != std::string::npos) {
    Fail(Code::kInvalid, "namespace must be one name without dots; nested ones are created through Iceberg REST");
  }
  call.catalog.namespaces.Create(call.caller, call.Bucket(), levels[0], {});
  return Reply(JsonWriter().BeginObject().Member("tableBucketARN", call.Bucket().Arn()).Member("namespace", levels));
}

http::Response Get(const Call& call) {
  const catalog::BucketName bucket = call.Bucket();
  return Reply(
      Describe(JsonWriter().BeginObject(), bucket, call.catalog.namespaces.Get(call.caller, bucket, call.Namespace())));
}

http::Response List(const Call& call) {
  const catalog::BucketName bucket = call.Bucket();
  const auto page = call.catalog.namespaces.List(call.caller, bucket, std::nullopt, call.Paging("maxNamespaces"));
  JsonWriter out;
  out.BeginObject().BeginArray("namespaces");
  for (const catalog::NamespaceRecord& space : page.items) Describe(out.BeginObject(), bucket, space).EndObject();
  return Reply(out.EndArray().Member("continuationToken", page.next_token));
}

http::Response Delete(const Call& call) {
  call.catalog.namespaces.Delete(call.caller, call.Bucket(), call.Namespace());
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CreateNamespace", "PUT", "/namespaces/{bucket}", Create},
    {"GetNamespace", "GET", "/namespaces/{bucket}/{namespace}", Get},
    {"ListNamespaces", "GET", "/namespaces/{bucket}", List, "prefix continuationToken maxNamespaces"},
    {"DeleteNamespace", "DELETE", "/namespaces/{bucket}/{namespace}", Delete},
});

}  // namespace

std::span<const Route> NamespaceRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
