#include "api/iceberg_rest/vending.h"

#include <algorithm>

#include "access/sessions/vending.h"
#include "catalog/warehouse.h"
#include "platform/base/encoding.h"

namespace firn::api::iceberg_rest {
namespace {

// A staged table has no name to be found by, so its refresh route names its warehouse.
constexpr std::string_view kStagedParameter = "staged-warehouse";

StringMap SettingsWithKey(const Call& call, const std::string& warehouse) {
  const access::Key key = access::Vend(call.vending.keyring, call.caller, warehouse, call.catalog.context.clock.Now(),
                                       call.vending.lifetime.value());
  StringMap settings = StorageSettings(call);
  settings.insert({{"s3.access-key-id", key.id()},
                   {"s3.secret-access-key", key.secret},
                   {"s3.session-token", key.session_token},
                   {"s3.session-token-expires-at-ms", std::to_string(EpochMillis(key.expires_at()))}});
  return settings;
}

// Clients resolve it against the catalog's address.
std::string RouteOf(const catalog::TableName& name, std::string_view last, const std::string& staged_warehouse) {
  std::string levels = name.space;
  std::ranges::replace(levels, '.', '\x1F');
  const std::string route = fmt::format("v1/{}/namespaces/{}/tables/{}/{}", PercentEncode(name.bucket.Arn()),
                                        PercentEncode(levels), PercentEncode(name.name), last);
  return staged_warehouse.empty() ? route
                                  : fmt::format("{}?{}={}", route, kStagedParameter, PercentEncode(staged_warehouse));
}

bool AsksFor(const Call& call, std::string_view wanted) {
  const std::string asked = Join(call.request.headers.All("x-iceberg-access-delegation"), ",");
  return std::ranges::any_of(Split(asked, ','),
                             [&](std::string_view mechanism) { return EqualsIgnoringCase(Trim(mechanism), wanted); });
}

// A key saves a request for each file, so signing is chosen over it only where it leads to the store itself.
bool Signs(const Call& call) {
  return AsksFor(call, "remote-signing") && (call.vending.direct != nullptr || !Vends(call));
}

StringMap SettingsForSigning(const Call& call, const std::string& route) {
  StringMap settings = StorageSettings(call);
  // Java's names, old and new, and PyIceberg's, which can sign only through fsspec.
  settings.insert({{"s3.remote-signing-enabled", "true"},
                   {"signer.endpoint", route},
                   {"s3.signer.endpoint", route},
                   {"s3.signer", "S3V4RestSigner"},
                   {"py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO"}});
  return settings;
}

http::Response ReplyWithCredentials(JsonWriter& out, const std::string& warehouse, const StringMap& settings) {
  out.BeginArray("storage-credentials").BeginObject().Member("prefix", warehouse + "/").Member("config", settings);
  http::Response response = Reply(out.EndObject().EndArray());
  response.headers.Add("Cache-Control", "no-store");
  return response;
}

std::string StagedWarehouse(const Call& call, std::string_view location) {
  const std::string bucket = catalog::ParseLocation(location).bucket;
  std::string warehouse = catalog::IsWarehouseBucket(bucket) ? "s3://" + bucket : catalog::WarehouseAt(location);
  call.catalog.resolver.Resolve(call.caller, catalog::ParseLocation(warehouse + "/*"), catalog::ObjectUse::kWrite);
  return warehouse;
}

}  // namespace

StringMap StorageSettings(const Call& call) {
  const bool secure = call.request.secure || call.request.headers.Get("x-forwarded-proto") == "https";
  return {{"s3.endpoint", fmt::format("{}://{}", secure ? "https" : "http", call.request.headers.Get("host"))},
          {"s3.path-style-access", "true"},
          {"client.region", call.bucket.region}};
}

bool Vends(const Call& call) { return call.vending.lifetime && AsksFor(call, "vended-credentials"); }

// The key is in `config` too, where older clients look for it, and PyIceberg does for a staged table.
http::Response TableReply(const Call& call, const catalog::TableName& name, const std::string& warehouse,
                          const std::string& location, const Rope& metadata) {
  if (!Vends(call) && !Signs(call)) return MetadataReply(location, metadata);
  const std::string staged = location.empty() ? warehouse : "";
  JsonWriter out;
  out.BeginObject();
  if (!location.empty()) out.Member("metadata-location", location);
  out.Key("metadata").Splice(metadata);
  if (Signs(call)) return Reply(out.Member("config", SettingsForSigning(call, RouteOf(name, "sign", staged))));
  StringMap settings = SettingsWithKey(call, warehouse);
  settings.emplace("client.refresh-credentials-endpoint", RouteOf(name, "credentials", staged));
  return ReplyWithCredentials(out.Member("config", settings), warehouse, settings);
}

std::string AskedWarehouse(const Call& call) {
  if (const auto staged = call.request.query.Find(kStagedParameter)) return StagedWarehouse(call, *staged);
  return call.catalog.finder.Table(call.caller, call.Name(), catalog::Kind::kTable, catalog::kLoadActions).warehouse;
}

http::Response LoadCredentials(const Call& call) {
  if (!call.vending.lifetime) Fail(Code::kNotImplemented, "this server vends no keys: vended-credentials is false");
  const std::string warehouse = AskedWarehouse(call);
  JsonWriter out;
  return ReplyWithCredentials(out.BeginObject(), warehouse, SettingsWithKey(call, warehouse));
}

}  // namespace firn::api::iceberg_rest
