#include "access/iam/directory.h"

#include "access/iam/aws_policies.h"
#include "access/iam/entities.h"
#include "access/iam/pass_role.h"
#include "access/iam/revision.h"
#include "access/identity.h"
#include "access/policy/request_keys.h"
#include "platform/base/error.h"

namespace firn::access::iam {
namespace {

[[noreturn]] void FailAsAbsent(EntityKind kind, std::string_view name) {
  Fail(Code::kNoSuchEntity, "The {} with name {} cannot be found.", TraitsOf(kind).word, Excerpt(name));
}

Entity ParseArnOf(EntityKind kind, std::string_view arn) {
  std::optional<Entity> named = ParseEntityArn(arn);
  if (!named || named->kind != kind)
    Fail(Code::kInvalid, "\"{}\" is not a {}'s ARN", Excerpt(arn), TraitsOf(kind).word);
  return std::move(*named);
}

// What is absent has no id, and is still good for a check.
Entity Locate(db::Transaction& txn, const Caller& caller, const Target& target) {
  if (target.kind == EntityKind::kPolicy) {
    return FindEntityByArn(txn, target.name).value_or(ParseArnOf(target.kind, target.name));
  }
  const Entity absent{.kind = target.kind, .account = caller.account, .name = target.name};
  if (!target.name.empty()) return FindEntityByName(txn, caller.account, target.kind, target.name).value_or(absent);
  if (caller.arn == RootArn(caller.account)) return {.id = caller.account, .account = caller.account};
  if (caller.identity->kind != PrincipalKind::kUser) Fail(Code::kInvalid, "a role's session must give a UserName");
  return FindEntityById(txn, caller.identity->id).value_or(absent);
}

// Returns the entity as it was when the action was allowed.
Entity Admit(const Directory& directory, const Caller& caller, std::string_view action, const Target& target) {
  Entity entity = directory.database.Read([&](db::Transaction& txn) { return Locate(txn, caller, target); });
  Resource resource = ResourceOf(entity);
  if (entity.account == kAwsAccount) resource.account = caller.account;
  directory.authorizer.Check(caller, action, resource);
  if (entity.id.empty() || resource.account != caller.account) FailAsAbsent(target.kind, target.name);
  return entity;
}

// The check does not cover a namesake, or another ARN.
Entity Refresh(db::Transaction& txn, const Caller& caller, const Target& target, const Entity& admitted) {
  Entity entity = Locate(txn, caller, target);
  if (entity.id.empty()) FailAsAbsent(target.kind, target.name);
  if (entity.id != admitted.id || entity.Arn() != admitted.Arn()) {
    Fail(Code::kConflict, "{} was replaced or moved meanwhile; try again", admitted.Arn());
  }
  return entity;
}

void Apply(db::Database& database, const Caller& caller, const Target& target, const Entity& admitted,
           const Directory::Work& work) {
  database.Write([&](db::Transaction& txn) {
    Entity entity = Refresh(txn, caller, target, admitted);
    work(txn, entity);
    RaiseRevision(txn);
  });
}

}  // namespace

Resource ResourceOf(const Entity& entity) {
  Resource resource{entity.Arn(), entity.account};
  for (const auto& [key, value] : entity.tags) {
    resource.facts["aws:ResourceTag/" + key] = {value};
    resource.facts["iam:ResourceTag/" + key] = {value};
  }
  return resource;
}

Entity GetEntity(db::Transaction& txn, std::string_view account, EntityKind kind, std::string_view name) {
  std::optional<Entity> entity = FindEntityByName(txn, account, kind, name);
  if (!entity) FailAsAbsent(kind, name);
  return std::move(*entity);
}

void Directory::Read(const Caller& caller, std::string_view action, const Target& target, const Work& work) const {
  const Entity admitted = Admit(*this, caller, action, target);
  database.Read([&](db::Transaction& txn) {
    Entity entity = Refresh(txn, caller, target, admitted);
    work(txn, entity);
  });
}

void Directory::Change(const Caller& caller, std::string_view action, const Target& target, const Work& work) const {
  const Entity admitted = Admit(*this, caller, action, target);
  if (admitted.account == kAwsAccount) {
    Enforce(caller, action, {admitted.Arn(), caller.account},
            {Decision::kExplicitDeny, "because AWS's managed policies cannot be changed"});
  }
  Apply(database, caller, target, admitted, work);
}

void Directory::Rename(const Caller& caller, std::string_view action, const Target& target,
                       const std::optional<std::string>& path, const std::optional<std::string>& name) const {
  const Entity admitted = Admit(*this, caller, action, target);
  Entity renamed = admitted;
  renamed.path = path.value_or(admitted.path);
  renamed.name = name.value_or(admitted.name);
  authorizer.Check(caller, action, ResourceOf(renamed));
  Apply(database, caller, target, admitted, [&](db::Transaction& txn, Entity& entity) {
    entity.path = renamed.path;
    entity.name = renamed.name;
    UpdateEntity(txn, entity);
  });
}

Entity Directory::Create(const Caller& caller, Entity draft, const Work& work) const {
  const KindTraits& traits = TraitsOf(draft.kind);
  CheckName(draft.name, traits.name_length);
  CheckPath(draft.path);
  draft.account = caller.account;
  draft.id = NewEntityId(draft.kind);
  draft.created_at = clock.Now();
  const Caller tagging = policy::SettingTags(caller, draft.tags);
  authorizer.Check(tagging, fmt::format("iam:Create{}", traits.title), ResourceOf(draft));
  if (!draft.tags.empty()) authorizer.Check(tagging, fmt::format("iam:Tag{}", traits.title), ResourceOf(draft));
  return database.Write([&](db::Transaction& txn) {
    Entity entity = draft;
    InsertEntity(txn, entity);
    work(txn, entity);
    RaiseRevision(txn);
    return entity;
  });
}

void CheckPassRole(db::Database& database, const Authorizer& authorizer, const Caller& caller,
                   std::string_view role_arn, std::string_view service, std::string_view resource_arn) {
  const Entity named = ParseArnOf(EntityKind::kRole, role_arn);
  const Entity role =
      database.Read([&](db::Transaction& txn) { return FindEntityByArn(txn, role_arn); }).value_or(named);
  Caller passing = caller;
  passing.facts["iam:PassedToService"] = {std::string(service)};
  passing.facts["iam:AssociatedResourceArn"] = {std::string(resource_arn)};
  if (role.account != caller.account) {
    Enforce(passing, "iam:PassRole", ResourceOf(role), {Decision::kImplicitDeny, "because it is another account's"});
  }
  authorizer.Check(passing, "iam:PassRole", ResourceOf(role));
  if (role.id.empty()) FailAsAbsent(role.kind, role_arn);
}

}  // namespace firn::access::iam
