#include <array>

#include "api/s3tables/operations.h"
#include "maintenance/storage/storage.h"

namespace firn::api::s3tables {
namespace {

JsonWriter& Describe(JsonWriter& out, const catalog::BucketRecord& bucket) {
  out.Member("arn", bucket.name.Arn()).Member("name", bucket.name.name).Member("ownerAccountId", bucket.name.account);
  return out.Member("createdAt", FormatIso8601(bucket.created_at))
      .Member("tableBucketId", bucket.id)
      .Member("type", "customer");
}

http::Response Create(const Call& call) {
  call.body.AllowOnly({"name", "tags", "encryptionConfiguration", "storageClassConfiguration"});
  const catalog::BucketName name{call.caller.account, call.region, call.body.Get<std::string>("name")};
  const access::Caller caller = call.CallerWithSettings();
  const StringMap settings = call.storage.settings().OfNewBucket(caller, name, call.body);
  call.catalog.buckets.Create(caller, name, call.body.GetOr<StringMap>("tags"), settings);
  return Reply(JsonWriter().BeginObject().Member("arn", name.Arn()));
}

http::Response Get(const Call& call) {
  return Reply(Describe(JsonWriter().BeginObject(), call.catalog.buckets.Get(call.caller, call.Bucket())));
}

http::Response List(const Call& call) {
  const std::string_view type = call.query.Find("type").value_or("customer");
  if (type != "customer" && type != "aws") Fail(Code::kInvalid, "type must be customer or aws");
  auto page = call.catalog.buckets.List(call.caller, call.region, call.Paging("maxBuckets"));
  if (type == "aws") page = {};  // Firn has no buckets that AWS manages.
  JsonWriter out;
  out.BeginObject().BeginArray("tableBuckets");
  for (const catalog::BucketRecord& bucket : page.items) Describe(out.BeginObject(), bucket).EndObject();
  return Reply(out.EndArray().Member("continuationToken", page.next_token));
}

http::Response Delete(const Call& call) {
  call.catalog.buckets.Delete(call.caller, call.Bucket());
  return http::EmptyResponse(204);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CreateTableBucket", "PUT", "/buckets", Create},
    {"GetTableBucket", "GET", "/buckets/{bucket}", Get},
    {"ListTableBuckets", "GET", "/buckets", List, "prefix continuationToken maxBuckets type"},
    {"DeleteTableBucket", "DELETE", "/buckets/{bucket}", Delete},
});

}  // namespace

std::span<const Route> BucketRoutes() { return kRoutes; }

}  // namespace firn::api::s3tables
