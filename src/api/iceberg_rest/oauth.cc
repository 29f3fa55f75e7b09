#include "api/iceberg_rest/oauth.h"

#include "platform/base/encoding.h"
#include "platform/base/json_writer.h"

namespace firn::api::iceberg_rest {
namespace {

constexpr size_t kMaxFormBytes = 16 << 10;
constexpr std::string_view kTokenExchange = "urn:ietf:params:oauth:grant-type:token-exchange";

access::Caller FromBasic(const access::Authenticator& authenticator, std::string_view credentials) {
  const std::string decoded = FromBase64(credentials).value_or("");
  const auto [id, secret] = SplitOnce(decoded, ':');
  // RFC 6749 has both form-encoded first, and Iceberg's Java client leaves that out.
  try {
    return authenticator.FromSecret({std::string(id), std::string(secret)});
  } catch (const Error&) {
    return authenticator.FromSecret({PercentDecode(id).value_or(""), PercentDecode(secret).value_or("")});
  }
}

access::Caller Identify(const access::Authenticator& authenticator, const http::Request& request,
                        const http::Fields& form) {
  const std::string_view grant = form.Get("grant_type");
  if (grant.empty()) Fail(Code::kInvalid, "grant_type is missing");
  if (grant != "client_credentials" && grant != kTokenExchange) {
    Fail(Code::kNotImplemented, "the grant type {} is not supported", Excerpt(grant));
  }
  if (const auto basic = CredentialsOf(request, "Basic")) return FromBasic(authenticator, *basic);
  // Java clients renew a token by exchanging it for another.
  if (grant == kTokenExchange) return authenticator.FromToken(form.Get("subject_token"));
  return authenticator.FromSecret({std::string(form.Get("client_id")), std::string(form.Get("client_secret"))});
}

}  // namespace

http::Response GetToken(Reception& reception, const http::Request& request, Trace& trace) {
  trace.operation = "getToken";
  if (request.method != "POST") Fail(Code::kInvalid, "a token is requested with POST");
  const Body body = reception.ReadBody(*request.body, request.content_length, kMaxFormBytes);
  access::Caller caller = Identify(reception.authenticator(), request, http::ParseForm(body.text));
  trace.Identify(caller);
  const access::BearerToken token = reception.authenticator().IssueToken(caller);
  JsonWriter out;
  out.BeginObject().Member("access_token", token.text).Member("token_type", "bearer");
  out.Member("expires_in", token.lifetime.count());
  out.Member("issued_token_type", "urn:ietf:params:oauth:token-type:access_token");
  http::Response response = http::JsonResponse(out.EndObject().TakeRope());
  response.headers.Add("Cache-Control", "no-store");
  return response;
}

http::Response RefuseToken(const Error& error) {
  const bool unsupported = error.code() == Code::kNotImplemented;
  std::string_view name = unsupported ? "unsupported_grant_type" : "invalid_request";
  if (error.code() == Code::kBadToken) name = "invalid_client";
  JsonWriter out;
  out.BeginObject().Member("error", name).Member("error_description", error.what()).EndObject();
  return http::JsonResponse(out.TakeRope(), unsupported ? 400 : http::StatusFor(error.code()));
}

}  // namespace firn::api::iceberg_rest
