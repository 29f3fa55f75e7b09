#include "access/policy/judge.h"

#include <algorithm>

namespace firn::access::policy {
namespace {

using enum Decision;

Outcome EvaluateAll(std::span<const Document> documents, const Request& request) {
  Outcome all;
  for (const Document& document : documents) {
    const Outcome one = Evaluate(document, request);
    if (one.decision == kExplicitDeny) return one;
    if (one.decision == kAllowed) all = {kAllowed, std::max(all.naming, one.naming)};
  }
  return all;
}

}  // namespace

Verdict Judge(const Policies& policies, const Request& request) {
  const Decision identity = policies.of_root ? kAllowed : EvaluateAll(policies.identity, request).decision;
  if (identity == kExplicitDeny) return {kExplicitDeny, "with an explicit deny in an identity-based policy"};
  const Outcome resource = EvaluateAll(policies.resource, request);
  if (resource.decision == kExplicitDeny) return {kExplicitDeny, "with an explicit deny in a resource-based policy"};
  const Decision session = policies.session ? EvaluateAll(*policies.session, request).decision : kAllowed;
  if (session == kExplicitDeny) return {kExplicitDeny, "with an explicit deny in a session policy"};

  const bool resource_allows = resource.decision == kAllowed;
  if (policies.across_accounts && !resource_allows) {
    return {kImplicitDeny, "because no resource-based policy allows it"};
  }
  // Within an account, a resource policy that names the caller itself needs no identity policy beside it.
  const Naming granted = resource_allows && !policies.across_accounts ? resource.naming : Naming::kAccount;
  if (identity != kAllowed && granted == Naming::kAccount) {
    return {kImplicitDeny, "because no identity-based policy allows it"};
  }
  if (session != kAllowed && granted != Naming::kSession) return {kImplicitDeny, "because no session policy allows it"};
  return {kAllowed};
}

}  // namespace firn::access::policy
