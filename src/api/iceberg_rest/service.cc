#include "api/iceberg_rest/service.h"

#include "api/iceberg_rest/errors.h"
#include "api/iceberg_rest/oauth.h"
#include "api/iceberg_rest/operations.h"
#include "catalog/default_catalog.h"
#include "platform/aws/arn.h"
#include "platform/base/digest.h"
#include "platform/base/random.h"
#include "platform/http/path.h"

namespace firn::api::iceberg_rest {
namespace {

constexpr Route kConfigRoute{"getConfig", "GET", "/v1/config", GetConfig};

// A table bucket's name has no colon. Twelve digits are taken for an account.
bool IsCatalogId(std::string_view text) {
  return !text.starts_with("arn:") && (aws::IsAccountId(text) || text.find_first_of(":/") != std::string_view::npos);
}

std::pair<const Route*, http::Fields> FindRoute(const http::Request& request) {
  std::vector<std::string> segments = http::PathSegments(request.path);
  segments.erase(segments.begin());  // "iceberg"
  // Glue's prefix is catalogs/ID.
  if (segments.size() > 2 && segments[1] == "catalogs" && IsCatalogId(segments[2]))
    segments.erase(segments.begin() + 1);
  if (request.method == kConfigRoute.method && http::MatchPath(kConfigRoute.path, segments)) return {&kConfigRoute, {}};
  for (const Route& route : CatalogRoutes()) {
    if (route.method != request.method) continue;
    if (auto parameters = http::MatchPath(route.path, segments)) return {&route, std::move(*parameters)};
  }
  Fail(Code::kNoSuchOperation, "{} {} is not implemented; /iceberg/v1/config lists the endpoints",
       Excerpt(request.method), Excerpt(request.path));
}

catalog::BucketName ReadWarehouse(std::string_view text, const access::Caller& caller, const std::string& region,
                                  bool signed_for_glue) {
  if (IsCatalogId(text) || (text.empty() && signed_for_glue)) {
    // In a path Glue has a colon for the slash.
    std::string id(text);
    const size_t parent = id.find(fmt::format("{}:", catalog::kTableBucketsCatalog));
    if (parent != std::string::npos) id[parent + catalog::kTableBucketsCatalog.size()] = '/';
    return catalog::CatalogWithId(caller.account, region, id);
  }
  if (text.empty()) Fail(Code::kInvalid, "set the catalog's warehouse to a table bucket's ARN or name");
  if (text.find(':') != std::string_view::npos) return catalog::BucketName::FromArn(text);
  return {caller.account, region, Excerpt(text)};
}

std::optional<access::RetryKey> ReadRetryKey(const http::Request& request, const Body& body) {
  const std::optional<std::string_view> key = request.headers.Find("idempotency-key");
  if (!key) return std::nullopt;
  if (!IsUuid(*key)) Fail(Code::kInvalid, "Idempotency-Key must be a UUID");
  std::string summary = fmt::format("{} {} {}", request.method, request.path, Sha256Hex(body.text));
  for (const auto& [name, value] : request.query) summary += fmt::format(" {}={}", name, value);
  return access::RetryKey{AsciiLower(*key), Sha256Hex(summary)};
}

// Rights may be granted later, so a denial is not final.
bool IsFinal(int status) { return status >= 400 && status < 500 && status != 401 && status != 403; }

}  // namespace

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names = {"getToken", kConfigRoute.operation};
  for (const Route& route : CatalogRoutes()) names.push_back(route.operation);
  return names;
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  if (request.path == kTokenPath) return GetToken(reception_, request, trace);
  auto [caller, body] = reception_.BySignatureOrToken(request, trace);
  const auto [route, path] = FindRoute(request);
  trace.operation = route->operation;
  if (route->repeat != nullptr) caller.retry_key = ReadRetryKey(request, body);
  const JsonDocument document = body.ParseJson();
  const std::string_view warehouse = path.Find("prefix").value_or(request.query.Get("warehouse"));
  const catalog::BucketName bucket =
      ReadWarehouse(warehouse, caller, caller.region.value_or(default_region_), aws::SignedService(request) == "glue");
  const Call call{catalog_, caller, request, path, bucket, document.root(), vending_};
  return caller.retry_key ? HandleOnce(*route, call, caller.retry_key->key) : route->handle(call);
}

// A change leaves its receipt in its own transaction. Only a refusal's is left here.
http::Response Service::HandleOnce(const Route& route, const Call& call, const std::string& key) {
  const auto lock = catalog_.context.database.Lock("request " + key);
  if (const std::optional<catalog::Receipt> receipt = catalog_.receipts.Find(call.caller)) {
    if (receipt->refusal_status == 0) return route.repeat(call, receipt->result);
    return http::JsonResponse(receipt->result, receipt->refusal_status);
  }
  try {
    return route.handle(call);
  } catch (const Error& error) {
    const http::Response refusal = ErrorResponse(call.request, error);
    if (IsFinal(refusal.status)) catalog_.receipts.Leave(call.caller, {refusal.status, refusal.body.Flatten()});
    throw;
  }
}

http::Response Service::Refuse(const http::Request& request, const Error& error) const {
  return request.path == kTokenPath ? RefuseToken(error) : ErrorResponse(request, error);
}

}  // namespace firn::api::iceberg_rest
