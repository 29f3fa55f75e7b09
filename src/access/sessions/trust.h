#pragma once

#include <optional>
#include <string_view>

#include "access/iam/principal_rows.h"
#include "access/policy/evaluate.h"

// Who may assume a role.
namespace firn::access {

inline constexpr std::string_view kAssumeRole = "sts:AssumeRole";

// A role, or the ARN of one that does not exist. That one trusts nobody, so a denial says nothing about what exists.
class WantedRole {
 public:
  // Fails with kInvalid for what is no role's ARN.
  WantedRole(db::Database& database, const Clock& clock, std::string_view arn);

  const Resource& resource() const { return resource_; }
  bool exists() const { return role_.has_value(); }
  const iam::Entity& role() const { return role_.value(); }

  // For a user, a root or a role's session, whose own policies count too.
  Verdict Admits(const Authorizer& authorizer, const Caller& caller) const;
  // For a service or an OIDC provider. `asker` brings the facts and the origin.
  Verdict Admits(const policy::Requester& requester, std::string_view action, const Caller& asker) const;

 private:
  policy::Outcome Ask(const policy::Document& document, const policy::Requester& requester, std::string_view action,
                      const Caller& asker) const;
  policy::Outcome AskTrustPolicy(const policy::Requester& requester, std::string_view action,
                                 const Caller& asker) const;
  bool SessionAllows(const policy::Requester& requester, const Caller& caller) const;

  db::Database& database_;
  const Clock& clock_;
  Resource resource_;
  std::optional<iam::Entity> role_;
};

}  // namespace firn::access
