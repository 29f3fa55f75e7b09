#pragma once

#include "access/authorizer.h"

namespace firn::access {

// An account's root may do everything in that account, and nobody else anything.
class RootAuthorizer final : public Authorizer {
 public:
  Verdict Decide(const Caller& caller, std::string_view /*action*/, const Resource& resource) const override {
    return {caller.arn == RootArn(resource.account) ? Decision::kAllowed : Decision::kImplicitDeny};
  }
};

}  // namespace firn::access
