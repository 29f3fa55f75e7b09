#include <array>

#include "api/parameters.h"
#include "api/s3/operations.h"
#include "catalog/warehouse.h"
#include "platform/aws/arn.h"

namespace firn::api::s3 {
namespace {

// S3's oldest region has no LocationConstraint, and takes a repeated CreateBucket as a success.
constexpr std::string_view kClassicRegion = "us-east-1";

catalog::ResolvedBucket Locate(const Call& call, catalog::ObjectUse use) {
  return call.catalog.resolver.Resolve(call.caller, call.path, use);
}

std::string RequestedRegion(const Call& call) {
  const Body body = call.ReadBody();
  std::string region = call.caller.region.value();
  if (Trim(body.text).empty()) return region;
  for (const aws::XmlElement& setting : aws::ParseXml(body.text, "CreateBucketConfiguration").children) {
    if (setting.name != "LocationConstraint")
      Fail(Code::kNotImplemented, "<{}> is not implemented", Excerpt(setting.name));
    if (!Trim(setting.text).empty()) region = Trim(setting.text);
  }
  if (!aws::IsRegionName(region)) Fail(Code::kInvalid, "\"{}\" is not a region", Excerpt(region));
  return region;
}

http::Response Create(const Call& call) {
  const std::string region = RequestedRegion(call);
  if (!call.catalog.object_buckets.Create(call.caller, call.path.bucket, region) && region != kClassicRegion) {
    Fail(Code::kAlreadyOwned, "the bucket {} exists already, and is yours", call.path.bucket);
  }
  http::Response response;
  response.headers.Add("Location", "/" + call.path.bucket);
  return response;
}

http::Response Head(const Call& call) {
  http::Response response;
  response.headers.Add("x-amz-bucket-region", Locate(call, catalog::ObjectUse::kList).region);
  return response;
}

http::Response GetLocation(const Call& call) {
  const std::string region = Locate(call, catalog::ObjectUse::kLocate).region;
  return Reply(BeginReply("LocationConstraint").Text(region == kClassicRegion ? "" : region));
}

// Versioning was never turned on, since that is refused.
http::Response GetVersioning(const Call& call) {
  if (catalog::IsWarehouseBucket(call.path.bucket)) {
    Locate(call, catalog::ObjectUse::kLocate);
  } else {
    call.Check("s3:GetBucketVersioning");
  }
  aws::XmlWriter out = BeginReply("VersioningConfiguration");
  return Reply(out);
}

http::Response Delete(const Call& call) {
  call.catalog.object_buckets.Delete(call.caller, call.path.bucket);
  return http::EmptyResponse(204);
}

http::Response List(const Call& call) {
  const http::Fields& query = call.request.query;
  const catalog::PageRequest request{
      .prefix = std::string(query.Get("prefix")),
      .token = std::string(query.Get("continuation-token")),
      .limit = static_cast<size_t>(IntegerParameter(query, "max-buckets", 10'000, 1, 10'000))};
  const auto page = call.catalog.object_buckets.List(call.caller, TextParameter(query, "bucket-region"), request);
  aws::XmlWriter out = BeginReply("ListAllMyBucketsResult");
  WriteOwner(out, "Owner", call.caller.account);
  if (page.next_token) out.Add("ContinuationToken", *page.next_token);
  if (!request.prefix.empty()) out.Add("Prefix", request.prefix);
  out.Begin("Buckets");
  for (const catalog::ObjectBucket& bucket : page.items) {
    out.Begin("Bucket").Add("Name", bucket.name).Add("CreationDate", FormatIso8601(bucket.created_at));
    out.Add("BucketRegion", bucket.region).End();
  }
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"ListBuckets", "GET", Target::kService, "", List, "prefix continuation-token max-buckets bucket-region"},
    {"CreateBucket", "PUT", Target::kBucket, "", Create},
    {"HeadBucket", "HEAD", Target::kBucket, "", Head},
    {"GetBucketLocation", "GET", Target::kBucket, "location", GetLocation, "location"},
    {"GetBucketVersioning", "GET", Target::kBucket, "versioning", GetVersioning, "versioning"},
    {"DeleteBucket", "DELETE", Target::kBucket, "", Delete},
});

}  // namespace

std::span<const Route> BucketRoutes() { return kRoutes; }

}  // namespace firn::api::s3
