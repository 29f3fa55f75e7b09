#pragma once

#include <string>
#include <string_view>

#include "access/caller.h"

namespace firn::access {

struct Resource {
  std::string arn;
  std::string account;  // Its owner.
};

// Thread-safe. Never called inside a database transaction.
class Authorizer {
 public:
  virtual ~Authorizer() = default;
  // Fails with kAccessDenied or kOtherAccount, naming the caller, the action (such as "s3:GetObject") and the resource.
  virtual void Check(const Caller& caller, std::string_view action, const Resource& resource) const = 0;
};

// An account's root may do everything in that account, and nobody else anything.
class RootAuthorizer final : public Authorizer {
 public:
  void Check(const Caller& caller, std::string_view action, const Resource& resource) const override;
};

inline std::string RootArn(const std::string& account) { return "arn:aws:iam::" + account + ":root"; }

}  // namespace firn::access
