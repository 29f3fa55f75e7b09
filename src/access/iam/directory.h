#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "access/authorizer.h"
#include "access/iam/principal_rows.h"
#include "access/vault.h"

namespace firn::access::iam {

// An entity, as a request names it.
struct Target {
  EntityKind kind;
  // A managed policy's ARN, or else a name in the caller's account. A user without a name is the caller itself, and for
  // a root that is an entity whose id is its account.
  std::string name;
};

// The way to IAM's entities: it checks an action, such as "iam:TagUser", and only then says what exists, and runs the
// work in a transaction. Thread-safe.
struct Directory {
  using Work = std::function<void(db::Transaction&, Entity&)>;

  void Read(const Caller& caller, std::string_view action, const Target& target, const Work& work) const;
  void Change(const Caller& caller, std::string_view action, const Target& target, const Work& work) const;

  // The action must be allowed on both names.
  void Rename(const Caller& caller, std::string_view action, const Target& target,
              const std::optional<std::string>& path, const std::optional<std::string>& name) const;

  // Gives the draft its account, id and time, and stores it. `work` then completes it. Tags need their own action too.
  Entity Create(const Caller& caller, Entity draft, const Work& work) const;

  db::Database& database;
  const Authorizer& authorizer;
  const Vault& vault;
  const Clock& clock;
};

// The entity as the resource of a check, with its tags.
Resource ResourceOf(const Entity& entity);

// Fails with kNoSuchEntity.
Entity GetEntity(db::Transaction& txn, std::string_view account, EntityKind kind, std::string_view name);

}  // namespace firn::access::iam
