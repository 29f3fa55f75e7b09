#include "access/authorizer.h"

#include "access/audit/trail.h"

namespace firn::access {

void Authorizer::Check(const Caller& caller, std::string_view action, const Resource& resource) const {
  Enforce(caller, action, resource, Decide(caller, action, resource));
}

void Enforce(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict) {
  if (caller.trail) caller.trail->Note(caller, action, resource, verdict);
  if (verdict.allowed()) return;
  Fail(caller.account == resource.account ? Code::kAccessDenied : Code::kOtherAccount,
       "User: {} is not authorized to perform: {} on resource: {}{}{}", caller.arn, action, resource.arn,
       verdict.reason.empty() ? "" : " ", verdict.reason);
}

}  // namespace firn::access
