#include "api/protocol.h"

#include "access/audit/trail.h"

namespace firn::api {

void Trace::Identify(access::Caller& proven) {
  caller = proven.arn;
  proven.origin = origin;
  proven.trail = trail;
  if (trail) trail->Identify(proven);
}

}  // namespace firn::api
