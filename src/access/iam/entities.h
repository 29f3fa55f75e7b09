#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "access/iam/principal_rows.h"

// The rules for users, groups, roles and managed policies. A broken one fails with kInvalid, kAlreadyExists,
// kNoSuchEntity, kNotEmpty or kQuotaExceeded. Lists of entities come in the order of their names in lower case.
namespace firn::access::iam {

// Quotas are the highest that AWS grants.
struct KindTraits {
  std::string_view word;   // As in ARNs.
  std::string_view title;  // As in actions.
  std::string_view id_prefix;
  size_t name_length;
  size_t per_account;
  size_t inline_characters;  // Of all its inline policies together.
  size_t attachments;
};

const KindTraits& TraitsOf(EntityKind kind);

// The kind, account, path and name in an ARN. The entity need not exist.
std::optional<Entity> ParseEntityArn(std::string_view arn);

std::string NewEntityId(EntityKind kind);
void CheckName(std::string_view name, size_t longest);
void CheckPath(std::string_view path);

std::vector<Entity> ListEntities(db::Transaction& txn, std::string_view account, EntityKind kind);

void InsertEntity(db::Transaction& txn, const Entity& entity);
void UpdateEntity(db::Transaction& txn, const Entity& entity);
// Nothing may depend on it any more.
void DeleteEntity(db::Transaction& txn, const Entity& entity);

// These two change only the value. The keys of a user's or role's tags have no letter case.
void AddTags(Entity& entity, const StringMap& tags);
void RemoveTags(Entity& entity, const std::vector<std::string>& keys);

void AddMember(db::Transaction& txn, const Entity& group, const Entity& user);
void RemoveMember(db::Transaction& txn, const Entity& group, const Entity& user);
std::vector<Entity> MembersOf(db::Transaction& txn, const Entity& group);
std::vector<Entity> GroupsOf(db::Transaction& txn, const Entity& user);

// Those of the account to which a managed policy is attached.
std::vector<Entity> HoldersOf(db::Transaction& txn, std::string_view account, std::string_view policy_arn);

}  // namespace firn::access::iam
