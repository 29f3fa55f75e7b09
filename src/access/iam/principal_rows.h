#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/base/text.h"
#include "platform/db/database.h"

// What checks and sessions read of IAM.
namespace firn::access::iam {

enum class EntityKind { kUser, kGroup, kRole, kPolicy };

// A user, group, role or managed policy.
struct Entity {
  EntityKind kind = EntityKind::kUser;
  std::string id;  // Never given again.
  std::string account;
  std::string path = "/";
  std::string name;
  std::string description;
  StringMap tags;
  Instant created_at;
  // Of a role.
  std::string trust_policy;
  StringMap trust_pins;  // For policy::Document::Parse.
  std::chrono::seconds max_session = std::chrono::hours(1);

  std::string Arn() const;
};

std::optional<Entity> FindEntityById(db::Transaction& txn, std::string_view id);
// The ARN must be exact, with the path.
std::optional<Entity> FindEntityByArn(db::Transaction& txn, std::string_view arn);
// In any letter case.
std::optional<Entity> FindEntityByName(db::Transaction& txn, std::string_view account, EntityKind kind,
                                       std::string_view name);

struct AppliedPolicy {
  std::string name;
  std::string arn;    // Of a managed policy; empty for an inline one.
  EntityKind holder;  // The kind that it is attached to, or inline in.
  std::string holder_name;
  std::string document;
};

// The inline and attached policies of a user, group or role, and those of a user's groups.
std::vector<AppliedPolicy> PoliciesOf(db::Transaction& txn, std::string_view entity_id);

// The default version of a managed policy, which is the account's own or one of AWS's.
std::optional<std::string> FindManagedDocument(db::Transaction& txn, std::string_view account, std::string_view arn);

// The present id of each user or role that a policy names. Fails with kMalformedPolicy if one does not exist.
StringMap PinPrincipals(db::Transaction& txn, const std::vector<std::string>& arns);

}  // namespace firn::access::iam
