#include "api/iceberg_rest/signing.h"

#include "access/sessions/vending.h"
#include "api/iceberg_rest/service.h"
#include "api/iceberg_rest/vending.h"
#include "catalog/warehouse.h"
#include "platform/http/path.h"
#include "platform/objects/s3/direct_access.h"

namespace firn::api::iceberg_rest {
namespace {

constexpr std::chrono::minutes kKeyLifetime{15};  // That of a signature.

// The request that the client wants to send to Firn's S3 API.
struct Wish {
  std::string origin;
  http::Request request;
  http::Fields headers;
  objects::ObjectPath path;
};

Wish ReadWish(const Json& body) {
  if (body.GetOr<std::string_view>("provider", "s3") != "s3") body.At("provider").Reject("must be s3");
  const auto [address, query] = SplitOnce(body.Get<std::string_view>("uri"), '?');
  const size_t host = address.find("://");
  const size_t path = host == std::string_view::npos ? host : address.find('/', host + 3);
  if (path == std::string_view::npos) body.At("uri").Reject("must be a URL with the bucket in its path");
  Wish wish{std::string(address.substr(0, path)),
            {.method = body.Get<std::string>("method"),
             .path = std::string(address.substr(path)),
             .query = http::ParseForm(query)}};
  for (const auto& [name, values] : body.At("headers").Members())
    wish.headers.Add(AsciiLower(name), std::string(Trim(Join(values.As<std::vector<std::string>>(), ","))));
  const std::string decoded = http::DecodePath(wish.request.path);
  const auto [bucket, key] = SplitOnce(std::string_view(decoded).substr(1), '/');
  wish.path = {std::string(bucket), std::string(key)};
  return wish;
}

// `holder` reaches only the table's files.
std::optional<objects::SignedRequest> SignForStore(const Call& call, const access::Caller& holder, const Wish& wish) {
  const objects::DirectAccess* direct = call.vending.direct;
  if (direct == nullptr || wish.path.key.empty() || !objects::DirectAccess::Understands(wish.headers))
    return std::nullopt;
  const http::Fields& query = wish.request.query;
  const std::string& method = wish.request.method;
  const auto parameters = std::ranges::count_if(query, [](const auto& one) { return one.first != "x-id"; });
  const bool reads = (method == "GET" || method == "HEAD") && parameters == 0;
  const bool is_part = parameters == 2 && query.Has("uploadId") && query.Has("partNumber");
  if (!reads && (method != "PUT" || (parameters > 0 && !is_part))) return std::nullopt;

  catalog::Catalog& catalog = call.catalog;
  const auto use = reads ? catalog::ObjectUse::kRead : catalog::ObjectUse::kWrite;
  const std::optional<catalog::TableRecord> table = catalog.resolver.Resolve(holder, wish.path, use).table;
  if (is_part) {
    const objects::Upload upload = catalog.context.store.GetUpload(wish.path, std::string(query.Get("uploadId")));
    // Firn must see the parts of an upload whose checksum it is to work out.
    if (upload.checksum_algorithm) return std::nullopt;
    return direct->Part(upload, ParseInteger<int>(query.Get("partNumber")).value_or(0), wish.headers);
  }
  if (!catalog.warehouses.IsAsStored(wish.path)) return std::nullopt;
  if (reads) return direct->Read(method, wish.path, wish.headers);
  if (catalog.context.store.Open(wish.path)) return std::nullopt;
  if (table) catalog.warehouses.NoteChange(*table);
  return direct->Create(wish.path, wish.headers);
}

}  // namespace

http::Response SignRequest(const Call& call) {
  const std::string warehouse = AskedWarehouse(call);
  const Wish wish = ReadWish(call.body);
  if (wish.path.bucket != catalog::ParseLocation(warehouse).bucket) {
    Fail(Code::kAccessDenied, "{} is outside the table's warehouse, {}", Excerpt(wish.path.Uri()), warehouse);
  }
  const access::Key key =
      access::Vend(call.vending.keyring, call.caller, warehouse, call.catalog.context.clock.Now(), kKeyLifetime);
  access::Caller holder = call.caller;
  holder.identity = key.holder.identity;
  std::optional<objects::SignedRequest> result = SignForStore(call, holder, wish);
  if (!result) {
    const aws::Signer signer{{key.id(), key.secret}, key.session_token, call.bucket.region};
    result = objects::SignForClient(signer, wish.origin, wish.request, wish.headers);
  }
  JsonWriter out;
  out.BeginObject().Member("uri", result->url).BeginObject("headers");
  for (const auto& [name, value] : result->headers) out.BeginArray(name).Value(value).EndArray();
  http::Response response = Reply(out.EndObject());
  response.headers.Add("Cache-Control", "no-cache");
  return response;
}

}  // namespace firn::api::iceberg_rest
