#include "api/iceberg_rest/operations.h"
#include "platform/base/encoding.h"

namespace firn::api::iceberg_rest {

// The storage settings are defaults, so a client's own win. They spare it from naming the endpoint twice, and keep it
// from turning to AWS.
http::Response GetConfig(const Call& call) {
  call.catalog.buckets.Get(call.caller, call.bucket);
  const bool secure = call.request.secure || call.request.headers.Get("x-forwarded-proto") == "https";
  JsonWriter out;
  out.BeginObject().BeginObject("defaults").Member("prefix", PercentEncode(call.bucket.Arn()));
  out.Member("s3.endpoint", fmt::format("{}://{}", secure ? "https" : "http", call.request.headers.Get("host")));
  out.Member("s3.path-style-access", "true").Member("client.region", call.bucket.region).EndObject();
  out.Member("overrides", StringMap());
  out.Member("idempotency-key-lifetime", fmt::format("PT{}M", catalog::kRetryKeyLifetime.count()));
  out.BeginArray("endpoints");
  for (const Route& route : CatalogRoutes()) out.Value(fmt::format("{} {}", route.method, route.path));
  return Reply(out.EndArray());
}

}  // namespace firn::api::iceberg_rest
