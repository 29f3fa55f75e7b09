#pragma once

#include <string>
#include <string_view>

#include "access/caller.h"

namespace firn::access {

struct Resource {
  std::string arn;
  std::string account;  // Its owner.
  Facts facts;          // Those that its ARN does not give, such as a table's name.
};

enum class Decision { kAllowed, kImplicitDeny, kExplicitDeny };

struct Verdict {
  Decision decision = Decision::kImplicitDeny;
  std::string_view reason;  // Of a denial. It ends the message, as in "because no identity-based policy allows it".

  bool allowed() const { return decision == Decision::kAllowed; }
};

// Thread-safe. Never called inside a database transaction. An action is such as "s3:GetObject".
class Authorizer {
 public:
  virtual ~Authorizer() = default;

  // Leaves no trace, so it also serves to filter a listing.
  virtual Verdict Decide(const Caller& caller, std::string_view action, const Resource& resource) const = 0;

  void Check(const Caller& caller, std::string_view action, const Resource& resource) const;
};

// Notes the verdict on the caller's trail. A denial fails with kAccessDenied or kOtherAccount, naming the caller, the
// action and the resource.
void Enforce(const Caller& caller, std::string_view action, const Resource& resource, const Verdict& verdict);

inline std::string RootArn(const std::string& account) { return "arn:aws:iam::" + account + ":root"; }

}  // namespace firn::access
