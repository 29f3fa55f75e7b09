#include "api/sts/service.h"

#include <array>

#include "access/sessions/sessions.h"

namespace firn::api::sts {
namespace {

using std::chrono::seconds;

constexpr std::string_view kWebAction = "AssumeRoleWithWebIdentity";
constexpr int64_t kMinSessionSeconds = 900;
constexpr size_t kMaxPolicyCharacters = 2048;

struct Call {
  const access::Sessions& sessions;
  access::oidc::Verifier& verifier;
  const access::Caller* caller;  // Null if the request is unsigned.
  const query_rpc::Form& form;
  Trace& trace;
};

void CheckCharacters(std::string_view name, std::string_view value, std::string_view signs) {
  if (HasOnly(AsciiLower(value), fmt::format("abcdefghijklmnopqrstuvwxyz0123456789{}", signs))) return;
  Fail(Code::kInvalid, "{} may have only letters, digits and {}", name, signs);
}

access::RoleRequest ReadRoleRequest(const query_rpc::Form& form) {
  access::RoleRequest request{.role_arn = form.Get("RoleArn", 20, 2048),
                              .session_name = form.Get("RoleSessionName", 2, 64),
                              .external_id = form.Find("ExternalId", 2, 1224),
                              .policy = form.Find("Policy", 1, kMaxPolicyCharacters)};
  CheckCharacters("RoleSessionName", request.session_name, "_+=,.@-");
  CheckCharacters("ExternalId", request.external_id.value_or(""), "_+=,.@:/-");
  if (const auto duration = form.FindInteger("DurationSeconds", kMinSessionSeconds, 43'200)) {
    request.duration = seconds(*duration);
  }
  size_t characters = CountCodePoints(request.policy.value_or(""));
  for (const query_rpc::Form& descriptor : form.Structures("PolicyArns", 10)) {
    characters += request.policy_arns.emplace_back(descriptor.Get("arn", 20, 2048)).size();
  }
  if (characters > kMaxPolicyCharacters) {
    Fail(Code::kInvalid, "Policy and PolicyArns may have {} characters together", kMaxPolicyCharacters);
  }
  return request;
}

std::string UserIdOf(const access::Caller& caller) {
  const access::Identity& identity = *caller.identity;
  return identity.kind == access::PrincipalKind::kRole ? identity.id + ":" + identity.session.value().name
                                                       : identity.id;
}

void WriteCredentials(const access::Key& key, aws::XmlWriter& out) {
  out.Begin("Credentials").Add("AccessKeyId", key.id()).Add("SecretAccessKey", key.secret);
  out.Add("SessionToken", key.session_token).Add("Expiration", FormatIso8601(key.expires_at())).End();
}

void WriteRoleSession(const access::Key& key, aws::XmlWriter& out) {
  WriteCredentials(key, out);
  out.Begin("AssumedRoleUser").Add("AssumedRoleId", UserIdOf(key.holder)).Add("Arn", key.holder.arn).End();
}

void AssumeRole(const Call& call, aws::XmlWriter& out) {
  WriteRoleSession(call.sessions.AssumeRole(*call.caller, ReadRoleRequest(call.form)), out);
}

// The token is the credential, whether or not the request is signed too.
void AssumeRoleWithWebIdentity(const Call& call, aws::XmlWriter& out) {
  const access::RoleRequest request = ReadRoleRequest(call.form);
  const access::oidc::WebIdentity identity = call.verifier.Verify(call.form.Get("WebIdentityToken", 4, 20'000));
  access::Caller stranger = access::WebCaller(identity);
  call.trace.Identify(stranger);
  WriteRoleSession(call.sessions.AssumeRoleWithWebIdentity(std::move(stranger), identity, request), out);
  out.Add("SubjectFromWebIdentityToken", identity.subject).Add("Provider", identity.issuer);
  out.Add("Audience", identity.audience);
}

// As on AWS, it needs no permission.
void GetCallerIdentity(const Call& call, aws::XmlWriter& out) {
  out.Add("Arn", call.caller->arn).Add("UserId", UserIdOf(*call.caller)).Add("Account", call.caller->account);
}

void GetSessionToken(const Call& call, aws::XmlWriter& out) {
  const seconds duration(call.form.FindInteger("DurationSeconds", kMinSessionSeconds, 129'600).value_or(43'200));
  WriteCredentials(call.sessions.GetSessionToken(*call.caller, duration), out);
}

constexpr auto kOperations = std::to_array<query_rpc::Operation<Call>>({
    {"AssumeRole", "RoleArn RoleSessionName DurationSeconds Policy PolicyArns ExternalId", AssumeRole},
    {kWebAction, "RoleArn RoleSessionName DurationSeconds Policy PolicyArns WebIdentityToken",
     AssumeRoleWithWebIdentity},
    {"GetCallerIdentity", "", GetCallerIdentity},
    {"GetSessionToken", "DurationSeconds", GetSessionToken},
});

}  // namespace

Service::Service(const catalog::Context& context, Reception& reception,
                 const std::vector<access::oidc::Settings>& providers)
    : query_rpc::Service(reception, "https://sts.amazonaws.com/doc/2011-06-15/"),
      context_(context),
      keyring_(reception.authenticator().keyring()),
      verifier_(std::make_unique<access::oidc::Verifier>(providers, context.clock)) {}

Service::~Service() = default;

// Nothing else is served unsigned, so a wrong guess changes only the words of a refusal.
bool Service::ServesUnsigned(const http::Request& request) {
  if (request.path != "/") return false;
  return request.query.Has("Action") ||
         (request.method == "POST" &&
          AsciiLower(request.headers.Get("content-type")).starts_with("application/x-www-form-urlencoded"));
}

std::vector<std::string_view> Service::Operations() const {
  std::vector<std::string_view> names;
  names.reserve(kOperations.size());
  for (const auto& operation : kOperations) names.push_back(operation.name);
  return names;
}

void Service::Perform(const query_rpc::Request& request, Trace& trace, aws::XmlWriter& out) {
  const access::Sessions sessions(context_.database, context_.authorizer, keyring_, context_.clock);
  query_rpc::FindOperation<Call>({kOperations}, request, trace)
      .handle({sessions, *verifier_, request.caller, request.form, trace}, out);
}

// SAML is only refused, but clients send it unsigned.
bool Service::IsAnonymous(std::string_view action) const {
  return action == kWebAction || action == "AssumeRoleWithSAML";
}

std::optional<query_rpc::ErrorName> Service::NameOf(Code code) const {
  if (code == Code::kBadToken) return query_rpc::ErrorName{400, "InvalidIdentityToken"};
  return std::nullopt;
}

std::optional<query_rpc::ErrorName> Service::AnonymousNameOf(Code code) const {
  if (code == Code::kExpiredToken) return query_rpc::ErrorName{400, "ExpiredTokenException"};
  if (code == Code::kBusy) return query_rpc::ErrorName{400, "IDPCommunicationError"};
  return NameOf(code);
}

}  // namespace firn::api::sts
