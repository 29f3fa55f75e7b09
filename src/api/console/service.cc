#include "api/console/service.h"

#include <algorithm>
#include <array>

#include "access/authorizer.h"
#include "access/sessions/keyring.h"
#include "api/console/files.h"
#include "platform/aws/signer.h"
#include "platform/base/digest.h"
#include "platform/base/json_writer.h"

namespace firn::api::console {
namespace {

constexpr std::string_view kRoot = "/console/";
constexpr std::string_view kApi = "/console/api/";
constexpr std::string_view kSession = "/console/session";
constexpr size_t kMaxSignInBytes = 32 << 10;
constexpr auto kServices = std::to_array<std::string_view>({"athena", "glue", "iam", "s3tables"});
constexpr auto kPassedHeaders =
    std::to_array<const char*>({"host", "content-type", "user-agent", "x-amz-target", "x-forwarded-proto"});

// Browsers keep cookies by host, and two servers may differ only in their ports.
std::string CookieName(const http::Request& request) {
  return "firn-" + Sha256Hex(request.headers.Get("host")).substr(0, 8);
}

// No other origin can set a header: the browser would ask first, and Firn never agrees.
void CheckIsOwnPage(const http::Request& request) {
  if (!request.headers.Has("x-firn-console")) Fail(Code::kAccessDenied, "only the console's own page may ask this");
}

// Empty if there is none.
std::string SecretOf(const http::Request& request) {
  const std::string name = CookieName(request);
  for (const std::string_view cookie : Split(request.headers.Get("cookie"), ';')) {
    if (const auto [key, value] = SplitOnce(Trim(cookie), '='); key == name) return std::string(value);
  }
  return "";
}

void SetCookie(const http::Request& request, std::string_view secret, Millis lifetime, http::Response& response) {
  const bool is_secure = request.secure || request.headers.Get("x-forwarded-proto") == "https";
  response.headers.Add(
      "Set-Cookie",
      fmt::format("{}={}; Path={}; Max-Age={}; HttpOnly; SameSite=Strict{}", CookieName(request), secret, kRoot,
                  std::chrono::ceil<std::chrono::seconds>(lifetime).count(), is_secure ? "; Secure" : ""));
}

}  // namespace

bool Service::Serves(const http::Request& request) {
  const bool is_visit = request.path == "/" && request.headers.Get("accept").starts_with("text/html");
  return is_visit || request.path == "/console" || request.path.starts_with(kRoot);
}

bool Service::IsToBeRelayed(const http::Request& request) { return request.path.starts_with(kApi); }

std::unique_ptr<Relayed> Service::Relay(const http::Request& request) const {
  CheckIsOwnPage(request);
  const access::Key key = reception_.authenticator().keyring().KeyOf(sessions_.Find(SecretOf(request)).caller);
  const auto [service, rest] = SplitOnce(std::string_view(request.path).substr(kApi.size()), '/');
  const auto [region, path] = SplitOnce(rest, '/');
  if (std::ranges::count(kServices, service) == 0)
    Fail(Code::kNoSuchOperation, "the console does not call {}", Excerpt(service));
  if (region.empty() || !HasOnly(region, "abcdefghijklmnopqrstuvwxyz0123456789-"))
    Fail(Code::kInvalid, "{} is not a region", Excerpt(region));

  auto relayed = std::make_unique<Relayed>(request);
  http::Request& inner = relayed->request;
  inner.path = fmt::format("/{}", path);
  inner.headers = {};
  for (const char* header : kPassedHeaders) {
    if (const auto value = request.headers.Find(header)) inner.headers.Add(header, std::string(*value));
  }
  std::string hash(kUnsignedBody);
  if (!HasUnsignedBody(request)) {
    relayed->body = reception_.ReadBody(*request.body, request.content_length);
    inner.body = &relayed->source.emplace(relayed->body.text);
    hash = Sha256Hex(relayed->body.text);
  }
  aws::Signer{{key.id(), key.secret}, key.session_token, std::string(region)}.Sign(inner, service, hash, clock_.Now());
  return relayed;
}

void Service::Protect(http::Response& response) {
  if (!response.headers.Has("Cache-Control")) response.headers.Add("Cache-Control", "no-store");
  response.headers.Add("X-Content-Type-Options", "nosniff");
  response.headers.Add("Cross-Origin-Resource-Policy", "same-origin");
}

http::Response Service::Describe(const access::ConsoleSessions::Session& session) const {
  JsonWriter out;
  out.BeginObject().Member("arn", session.caller.arn).Member("account", session.caller.account);
  out.Member("access_key_id", session.caller.access_key_id).Member("region", default_region_);
  return http::JsonResponse(
      out.Member("expires_in_ms", (session.expires_at - clock_.Now()).count()).EndObject().TakeRope());
}

http::Response Service::SignIn(const http::Request& request, Trace& trace) {
  trace.operation = "SignIn";
  const JsonDocument document = reception_.ReadBody(*request.body, request.content_length, kMaxSignInBytes).ParseJson();
  const Json body = document.root();
  body.AllowOnly({"link", "access_key_id", "secret_access_key", "session_token"});
  const auto by_key = [&] {
    auto secret = body.Get<std::string>("secret_access_key");
    if (const auto token = body.GetOr<std::string>("session_token"); !token.empty()) secret += ":" + token;
    return reception_.authenticator().FromSecret({body.Get<std::string>("access_key_id"), secret});
  };
  access::Caller caller = body.Find("link") ? sessions_.RedeemLink(body.Get<std::string_view>("link")) : by_key();
  trace.Identify(caller);
  // It takes no right, but belongs in the audit log.
  access::Enforce(caller, "firn:SignIn", {caller.arn, caller.account}, {access::Decision::kAllowed});
  const access::ConsoleSessions::Session session = sessions_.Begin(caller);
  http::Response response = Describe(session);
  SetCookie(request, session.secret, session.expires_at - clock_.Now(), response);
  return response;
}

http::Response Service::Handle(const http::Request& request, Trace& trace) {
  if (request.path != kSession) {
    trace.operation = "GetFile";
    if (request.method != "GET" && request.method != "HEAD")
      Fail(Code::kNoSuchOperation, "the console's files take GET");
    if (request.path.starts_with(kRoot)) return ServeFile(std::string_view(request.path).substr(kRoot.size()));
    http::Response response = http::EmptyResponse(302);
    response.headers.Add("Location", std::string(kRoot));
    return response;
  }
  CheckIsOwnPage(request);
  if (request.method == "POST") return SignIn(request, trace);
  const std::string secret = SecretOf(request);
  if (request.method == "GET") {
    trace.operation = "GetSession";
    // A first visit is no failure, and deserves no line in the audit log.
    return secret.empty() ? http::EmptyResponse(204) : Describe(sessions_.Find(secret));
  }
  if (request.method != "DELETE") Fail(Code::kNoSuchOperation, "a session takes GET, POST and DELETE");
  trace.operation = "SignOut";
  if (!secret.empty()) sessions_.End(secret);
  http::Response response = http::EmptyResponse(204);
  SetCookie(request, "", Millis(0), response);
  return response;
}

http::Response Service::Refuse(const http::Request& /*request*/, const Error& error) const {
  const bool needs_sign_in = error.code() == Code::kBadToken || error.code() == Code::kUnknownKey;
  return http::JsonResponse(JsonWriter().BeginObject().Member("message", error.what()).EndObject().TakeRope(),
                            needs_sign_in ? 401 : http::StatusFor(error.code()));
}

}  // namespace firn::api::console
