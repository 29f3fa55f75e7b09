#include "access/sessions/oidc/verifier.h"

#include <algorithm>

#include "access/sessions/base64url.h"
#include "platform/base/error.h"
#include "platform/base/json.h"

namespace firn::access::oidc {
namespace {

constexpr double kLeewaySeconds = 60;  // For a provider whose clock is ahead.
constexpr size_t kMaxSubjectBytes = 255;

// A claim that is one text or a list of them.
std::vector<std::string> TextsOf(const Json& claims, std::string_view name) {
  const std::optional<Json> claim = claims.Find(name);
  if (!claim) return {};
  return claim->IsArray() ? claim->As<std::vector<std::string>>() : std::vector{claim->As<std::string>()};
}

std::string Decoded(std::string_view part) {
  std::optional<std::string> bytes = FromBase64Url(part);
  if (!bytes) Fail(Code::kInvalid, "a part is not base64url");
  return std::move(*bytes);
}

void CheckTimes(const Json& claims, Instant now) {
  const double seconds = static_cast<double>(EpochMillis(now)) / 1000;
  if (claims.Get<double>("exp") <= seconds) Fail(Code::kExpiredToken, "the web identity token has expired");
  if (claims.GetOr<double>("nbf") > seconds + kLeewaySeconds) Fail(Code::kInvalid, "its nbf lies in the future");
}

WebIdentity Describe(const Json& claims, const Settings& provider) {
  const std::vector<std::string> audiences = TextsOf(claims, "aud");
  const auto audience = std::ranges::find_first_of(audiences, provider.audiences);
  if (audience == audiences.end()) Fail(Code::kInvalid, "its aud has no audience that is configured for its issuer");
  WebIdentity identity{.issuer = provider.issuer,
                       .provider = provider.Name(),
                       .subject = claims.Get<std::string>("sub"),
                       .audience = *audience,
                       .groups = TextsOf(claims, "groups")};
  if (identity.subject.empty() || identity.subject.size() > kMaxSubjectBytes) {
    Fail(Code::kInvalid, "its sub must have 1 to {} bytes", kMaxSubjectBytes);
  }
  const auto add = [&identity](std::string_view name, std::vector<std::string> values) {
    if (!values.empty()) identity.claims.emplace(fmt::format("{}:{}", identity.provider, name), std::move(values));
  };
  add("aud", {identity.audience});
  add("oaud", audiences);
  for (const std::string_view name : {"sub", "azp", "amr"}) add(name, TextsOf(claims, name));
  // Some providers let users type in any address, and some give the flag as a text.
  const std::optional<Json> verified = claims.Find("email_verified");
  if (!verified || verified->Print() == "true" || verified->Print() == "\"true\"") {
    add("email", TextsOf(claims, "email"));
  }
  return identity;
}

}  // namespace

Verifier::Verifier(const std::vector<Settings>& providers, const Clock& clock) : clock_(clock) {
  for (const Settings& settings : providers) providers_.emplace_back(settings, clock);
}

WebIdentity Verifier::Verify(std::string_view token) {
  try {
    return Read(Trim(token));
  } catch (const Error& error) {
    if (error.code() != Code::kInvalid && error.code() != Code::kMalformed) throw;
    throw error.Within("the web identity token is not valid", Code::kBadToken);
  }
}

// The header's jku, jwk and x5u are never looked at: they would let the token choose its own key.
WebIdentity Verifier::Read(std::string_view token) {
  const std::vector<std::string_view> parts = Split(token, '.');
  if (parts.size() != 3) Fail(Code::kInvalid, "it is not a signed JSON Web Token, which has three parts");
  const JsonDocument header(Decoded(parts[0]));
  const JsonDocument claims(Decoded(parts[1]));
  const auto algorithm = header.root().Get<std::string_view>("alg");
  if (algorithm != "RS256" && algorithm != "ES256") {
    Fail(Code::kInvalid, "its algorithm is {}, not RS256 or ES256", Excerpt(algorithm));
  }
  if (header.root().Find("crit")) Fail(Code::kInvalid, "it has critical extensions");
  const auto issuer = claims.root().Get<std::string_view>("iss");
  const auto provider =
      std::ranges::find_if(providers_, [&](const Provider& one) { return one.settings().issuer == issuer; });
  if (provider == providers_.end()) Fail(Code::kInvalid, "its issuer {} is not among oidc-providers", Excerpt(issuer));
  if (!provider->Verifies(algorithm, header.root().GetOr<std::string_view>("kid"), token.substr(0, token.rfind('.')),
                          Decoded(parts[2]))) {
    Fail(Code::kInvalid, "no key of its issuer made its signature");
  }
  CheckTimes(claims.root(), clock_.Now());
  return Describe(claims.root(), provider->settings());
}

}  // namespace firn::access::oidc
