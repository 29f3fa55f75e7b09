#include "api/s3/service.h"

#include <array>

#include "api/parameters.h"
#include "api/s3/errors.h"
#include "api/s3/headers.h"
#include "api/s3/operations.h"
#include "platform/http/path.h"

namespace firn::api::s3 {
namespace {

// The longest domain that fits wins, so that "s3.example" can be one beside "example".
std::string BucketInHost(std::string_view host_header, const std::vector<std::string>& domains) {
  const std::string host = AsciiLower(SplitOnce(host_header, ':').first);
  std::optional<std::string> bucket;
  for (const std::string& domain : domains) {
    if (host == domain) return "";
    if (!host.ends_with("." + domain)) continue;
    const size_t length = host.size() - domain.size() - 1;
    if (!bucket || length < bucket->size()) bucket = host.substr(0, length);
  }
  return bucket.value_or("");
}

objects::ObjectPath ReadPath(const http::Request& request, const std::vector<std::string>& domains) {
  const std::string_view path = std::string_view(request.path).substr(1);
  if (std::string bucket = BucketInHost(request.headers.Get("host"), domains); !bucket.empty()) {
    return {std::move(bucket), http::DecodePath(path)};
  }
  const auto [bucket, key] = SplitOnce(path, '/');
  if (bucket.empty() && !key.empty()) Fail(Code::kBadBucketName, "the path names no bucket");
  return {http::DecodePath(bucket), http::DecodePath(key)};
}

// A presigned URL may carry x-amz- headers in its query.
http::Request WithHoistedHeaders(http::Request request) {
  for (const auto& [name, value] : request.query) {
    const std::string header = AsciiLower(name);
    if (header.starts_with("x-amz-") && !request.headers.Has(header)) request.headers.Add(header, value);
  }
  return request;
}

auto RouteTables() {
  return std::array{MultipartRoutes(), PolicyRoutes(), BucketRoutes(), ListRoutes(), ReadRoutes(), WriteRoutes()};
}

const Route& FindRoute(const http::Request& request, const objects::ObjectPath& path) {
  Target target = path.key.empty() ? Target::kBucket : Target::kObject;
  if (path.bucket.empty()) target = Target::kService;
  for (const auto routes : RouteTables()) {
    for (const Route& route : routes) {
      const http::Fields& fields = route.selector.starts_with("x-amz-") ? request.headers : request.query;
      if (route.method != request.method || route.target != target) continue;
      if (!route.selector.empty() && !fields.Has(route.selector)) continue;
      // An unknown parameter may be what makes this another operation, such as ?acl or ?lifecycle.
      if (const auto unknown = UnknownParameter(request.query, route.parameters)) {
        Fail(Code::kNotImplemented, "{} with ?{} is not implemented", route.method, *unknown);
      }
      return route;
    }
  }
  Fail(Code::kNotImplemented, "{} {} with these parameters is not implemented", Excerpt(request.method),
       Excerpt(request.path));
}

}  // namespace

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names;
  for (const auto routes : RouteTables()) {
    for (const Route& route : routes) names.push_back(route.operation);
  }
  return names;
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  const access::Authenticator& authenticator = reception_.authenticator();
  access::Claimant claimant = authenticator.BeginVerifying(RequireSignature(request));
  aws::Verifier& verifier = claimant.verifier;
  if (verifier.signature().service != name()) Fail(Code::kMalformedSignature, "the signature names no service");
  access::Caller caller =
      authenticator.FromSignature(claimant, request, aws::ClaimedPayloadHash(request, verifier.signature()));
  trace.Identify(caller);

  const http::Request whole = WithHoistedHeaders(request);
  const Call call{catalog_, reception_, caller, verifier, whole, ReadPath(whole, domains_)};
  const Route& route = FindRoute(whole, call.path);
  trace.operation = route.operation;
  call.CheckExpectedOwner("x-amz-expected-bucket-owner", call.path.bucket);
  RefuseUnhonouredSettings(whole);
  return route.handle(call);
}

http::Response Service::Refuse(const http::Request& request, const Error& error) const {
  const ErrorShape shape = ShapeOf(error.code());
  aws::XmlWriter out("Error");
  out.Add("Code", shape.code).Add("Message", error.what()).Add("RequestId", request.id);
  http::Response response = Reply(out);
  response.status = shape.status;
  return response;
}

}  // namespace firn::api::s3
