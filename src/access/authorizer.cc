#include "access/authorizer.h"

#include "platform/base/error.h"

namespace firn::access {

void RootAuthorizer::Check(const Caller& caller, std::string_view action, const Resource& resource) const {
  if (caller.arn == RootArn(resource.account)) return;
  Fail(caller.account == resource.account ? Code::kAccessDenied : Code::kOtherAccount,
       "User: {} is not authorized to perform: {} on resource: {}", caller.arn, action, resource.arn);
}

}  // namespace firn::access
