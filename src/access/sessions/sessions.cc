#include "access/sessions/sessions.h"

#include <algorithm>

#include "access/sessions/trust.h"

namespace firn::access {
namespace {

// Of a root's session, and of one that a role's session opened.
constexpr std::chrono::seconds kShortSession = std::chrono::hours(1);
constexpr size_t kMaxOriginRoles = 16;

// A new session ends with all that the caller's own key would end with.
SessionTerms TermsStemmingFrom(const Caller& caller) {
  const Identity& identity = *caller.identity;
  if (!identity.session) return {.origin_key_id = caller.access_key_id};
  SessionTerms terms{.origin_key_id = identity.session->origin_key_id,
                     .origin_role_ids = identity.session->origin_role_ids,
                     .origin_provider = identity.session->origin_provider};
  if (identity.kind == PrincipalKind::kRole && std::ranges::count(terms.origin_role_ids, identity.id) == 0) {
    terms.origin_role_ids.push_back(identity.id);
  }
  if (terms.origin_role_ids.size() > kMaxOriginRoles) {
    Fail(Code::kInvalid, "a session can be reached through at most {} roles", kMaxOriginRoles);
  }
  return terms;
}

void AddFacts(Caller& caller, const RoleRequest& request) {
  caller.facts["sts:RoleSessionName"] = {request.session_name};
  if (request.external_id) caller.facts["sts:ExternalId"] = {*request.external_id};
}

}  // namespace

Key Sessions::AssumeRole(Caller caller, const RoleRequest& request) const {
  AddFacts(caller, request);
  const WantedRole wanted(database_, clock_, request.role_arn);
  Enforce(caller, kAssumeRole, wanted.resource(), wanted.Admits(authorizer_, caller));
  if (caller.identity->kind == PrincipalKind::kRole && request.duration > kShortSession) {
    Fail(Code::kInvalid, "DurationSeconds exceeds the 1 hour session limit for roles assumed by role chaining");
  }
  return Open(wanted, request, TermsStemmingFrom(caller));
}

Key Sessions::AssumeRoleWithWebIdentity(Caller stranger, const oidc::WebIdentity& identity,
                                        const RoleRequest& request) const {
  constexpr std::string_view kAction = "sts:AssumeRoleWithWebIdentity";
  const WantedRole wanted(database_, clock_, request.role_arn);
  // Every account has every configured provider.
  const std::string provider =
      fmt::format("arn:aws:iam::{}:oidc-provider/{}", wanted.resource().account, identity.provider);
  AddFacts(stranger, request);
  stranger.facts["aws:FederatedProvider"] = {provider};
  const policy::Requester requester{.type = policy::Requester::Type::kFederated, .arn = provider};
  // Without a name, it has none of a principal's condition keys.
  const Caller nobody{.region = stranger.region, .origin = stranger.origin, .facts = stranger.facts};
  Enforce(stranger, kAction, wanted.resource(), wanted.Admits(requester, kAction, nobody));
  return Open(wanted, request, {.claims = identity.claims, .origin_provider = provider});
}

Key Sessions::GetSessionToken(const Caller& caller, std::chrono::seconds duration) const {
  Identity identity = *caller.identity;
  const Verdict verdict = identity.session ? Verdict{Decision::kImplicitDeny, "because that takes a lasting key"}
                                           : Verdict{Decision::kAllowed};
  Enforce(caller, "sts:GetSessionToken", {identity.arn, caller.account}, verdict);
  if (identity.kind == PrincipalKind::kRoot) duration = std::min(duration, kShortSession);
  const Instant now = clock_.Now();
  identity.session = {.issued_at = now, .expires_at = now + duration, .origin_key_id = caller.access_key_id};
  return keyring_.Issue(identity);
}

Key Sessions::Open(const WantedRole& wanted, const RoleRequest& request, SessionTerms terms) const {
  const iam::Entity& role = wanted.role();
  if (request.duration > role.max_session) {
    Fail(Code::kInvalid, "DurationSeconds exceeds the role's MaxSessionDuration, {}", role.max_session.count());
  }
  if (request.policy) policy::Document::Parse(*request.policy, policy::Kind::kSession);
  for (const std::string& arn : request.policy_arns) {
    if (database_.Read([&](db::Transaction& txn) { return iam::FindManagedDocument(txn, role.account, arn); }))
      continue;
    Fail(Code::kMalformedPolicy, "the policy {} does not exist in the role's account", Excerpt(arn));
  }
  terms.name = request.session_name;
  terms.issued_at = clock_.Now();
  terms.expires_at = terms.issued_at + request.duration;
  terms.policy = request.policy;
  terms.policy_arns = request.policy_arns;
  return keyring_.Issue({.id = role.id, .session = std::move(terms)});
}

Caller WebCaller(const oidc::WebIdentity& identity) {
  Caller caller{.arn = fmt::format("{}:{}", identity.provider, identity.subject), .facts = identity.claims};
  // There may be hundreds, so they do not pass into the session.
  if (!identity.groups.empty()) caller.facts[identity.provider + ":groups"] = identity.groups;
  return caller;
}

}  // namespace firn::access
