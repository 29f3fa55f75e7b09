#include "api/iceberg_rest/vending.h"
#include "platform/base/encoding.h"

namespace firn::api::iceberg_rest {

// The storage settings are defaults, so a client's own win. They spare it from naming the endpoint twice, and keep it
// from turning to AWS.
http::Response GetConfig(const Call& call) {
  call.catalog.buckets.Get(call.caller, call.bucket);
  StringMap defaults = StorageSettings(call);
  defaults.emplace("prefix", PercentEncode(call.bucket.Arn()));
  JsonWriter out;
  out.BeginObject().Member("defaults", defaults).Member("overrides", StringMap());
  out.Member("idempotency-key-lifetime", fmt::format("PT{}M", catalog::kRetryKeyLifetime.count()));
  out.BeginArray("endpoints");
  for (const Route& route : CatalogRoutes()) {
    if (route.handle == LoadCredentials && !call.vending.lifetime) continue;
    out.Value(fmt::format("{} {}", route.method, route.path));
  }
  return Reply(out.EndArray());
}

}  // namespace firn::api::iceberg_rest
