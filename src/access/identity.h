#pragma once

#include <optional>
#include <string>
#include <vector>

#include "access/caller.h"
#include "platform/base/clock.h"

namespace firn::access {

enum class PrincipalKind { kRoot, kUser, kRole };

// The terms on which temporary keys were issued.
struct SessionTerms {
  std::string name;  // Of a role's session.
  Instant issued_at;
  Instant expires_at;
  // If there are any, one of these must allow an action too.
  std::optional<std::string> policy;
  std::vector<std::string> policy_arns;
  Facts claims;  // What an OIDC provider said of the holder. They are among the caller's facts too.
  // The session ends with any of these.
  std::string origin_key_id;                 // The lasting key that it stems from, if any.
  std::vector<std::string> origin_role_ids;  // The roles through which it was reached.
  std::string origin_provider;               // The ARN of the OIDC provider that vouched for it, if any.
};

// Whose policies apply to a caller, and what narrows them.
struct Identity {
  PrincipalKind kind = PrincipalKind::kRoot;
  std::string id;   // Never given again, so that a namesake inherits nothing. A root's is its account.
  std::string arn;  // Of the root, user or role itself, not of a session.
  std::optional<SessionTerms> session;
  // Set for vended keys, which reach only the objects there: s3://..., without a final slash.
  std::optional<std::string> warehouse;
};

}  // namespace firn::access
