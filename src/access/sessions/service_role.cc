#include "access/sessions/service_role.h"

#include "access/sessions/callers.h"
#include "access/sessions/trust.h"
#include "platform/base/error.h"

namespace firn::access {

Caller AssumeForService(db::Database& database, const Clock& clock, std::string_view role_arn, std::string_view service,
                        const Facts& facts) {
  const WantedRole wanted(database, clock, role_arn);
  if (!wanted.exists()) Fail(Code::kAccessDenied, "the role {} does not exist", Excerpt(role_arn));
  const policy::Requester requester{.type = policy::Requester::Type::kService, .arn = service};
  if (!wanted.Admits(requester, kAssumeRole, {.facts = facts}).allowed()) {
    Fail(Code::kAccessDenied, "the trust policy of {} does not allow {} to the service {}", role_arn, kAssumeRole,
         service);
  }
  const Instant now = clock.Now();
  const SessionTerms terms{.name = std::string(SplitOnce(service, '.').first),
                           .issued_at = now,
                           .expires_at = now + wanted.role().max_session};
  return EntityCaller(wanted.role(), {.session = terms});
}

}  // namespace firn::access
