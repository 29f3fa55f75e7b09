#include "access/sessions/trust.h"

#include <algorithm>

#include "access/identity.h"
#include "access/policy/request_keys.h"
#include "platform/aws/arn.h"
#include "platform/base/error.h"

namespace firn::access {
namespace {

Verdict VerdictOfTrust(Decision decision) {
  if (decision == Decision::kAllowed) return {decision};
  return {decision, decision == Decision::kExplicitDeny ? "with an explicit deny in the role's trust policy"
                                                        : "because no trust policy of such a role allows it"};
}

}  // namespace

WantedRole::WantedRole(db::Database& database, const Clock& clock, std::string_view arn)
    : database_(database), clock_(clock) {
  const std::optional<aws::Arn> parts = aws::Arn::Parse(arn);
  if (!parts || parts->service != "iam" || !aws::IsAccountId(parts->account) || !parts->resource.starts_with("role/")) {
    Fail(Code::kInvalid, "\"{}\" is not a role's ARN, such as arn:aws:iam::123456789012:role/NAME", Excerpt(arn));
  }
  resource_ = {std::string(arn), parts->account, {{"aws:ResourceAccount", {parts->account}}}};
  role_ = database.Read([&](db::Transaction& txn) { return iam::FindEntityByArn(txn, arn); });
}

Verdict WantedRole::Admits(const Authorizer& authorizer, const Caller& caller) const {
  // Placed in the caller's account, the role is judged by the caller's policies alone.
  const Verdict own = authorizer.Decide(caller, kAssumeRole, {resource_.arn, caller.account, resource_.facts});
  if (own.decision == Decision::kExplicitDeny) return own;
  const policy::Requester requester = policy::RequesterOf(caller);
  const policy::Outcome trust = AskTrustPolicy(requester, kAssumeRole, caller);
  if (trust.decision != Decision::kAllowed) return VerdictOfTrust(trust.decision);
  if (own.allowed() || caller.account != resource_.account || trust.naming == policy::Naming::kAccount) return own;
  // Within an account, it is enough to be named.
  return trust.naming == policy::Naming::kSession || SessionAllows(requester, caller) ? Verdict{Decision::kAllowed}
                                                                                      : own;
}

Verdict WantedRole::Admits(const policy::Requester& requester, std::string_view action, const Caller& asker) const {
  return VerdictOfTrust(AskTrustPolicy(requester, action, asker).decision);
}

policy::Outcome WantedRole::Ask(const policy::Document& document, const policy::Requester& requester,
                                std::string_view action, const Caller& asker) const {
  return policy::Evaluate(document,
                          {requester, action, resource_.arn, policy::KeysOf(database_, clock_, asker, resource_)});
}

policy::Outcome WantedRole::AskTrustPolicy(const policy::Requester& requester, std::string_view action,
                                           const Caller& asker) const {
  if (!role_) return {};
  return Ask(policy::Document::Parse(role_->trust_policy, policy::Kind::kTrust, role_->trust_pins), requester, action,
             asker);
}

bool WantedRole::SessionAllows(const policy::Requester& requester, const Caller& caller) const {
  const std::optional<SessionTerms>& terms = caller.identity->session;
  if (!terms || (!terms->policy && terms->policy_arns.empty())) return true;
  const auto allows = [&](const std::optional<std::string>& text) {
    return text &&
           Ask(policy::Document::Parse(*text, policy::Kind::kSession), requester, kAssumeRole, caller).decision ==
               Decision::kAllowed;
  };
  return allows(terms->policy) || std::ranges::any_of(terms->policy_arns, [&](const std::string& arn) {
           return allows(database_.Read(
               [&](db::Transaction& txn) { return iam::FindManagedDocument(txn, caller.account, arn); }));
         });
}

}  // namespace firn::access
