// Users, groups and roles.

#include <array>

#include "access/iam/policies.h"
#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using enum EntityKind;
using access::iam::TraitsOf;

// Lists leave out the tags.
void WriteMembers(aws::XmlWriter& out, const Entity& entity) {
  if (!entity.name.empty()) out.Add("Path", entity.path).Add(MemberOf(entity.kind, "Name"), entity.name);
  out.Add(MemberOf(entity.kind, "Id"), entity.id).Add("Arn", entity.Arn());
  out.Add("CreateDate", FormatIso8601(entity.created_at));
  if (entity.kind != kRole) return;
  WriteDocument(out, "AssumeRolePolicyDocument", entity.trust_policy);
  out.Add("MaxSessionDuration", entity.max_session.count());
  if (!entity.description.empty()) out.Add("Description", entity.description);
}

void WriteWhole(aws::XmlWriter& out, const Entity& entity) {
  WriteMembers(out.Begin(TraitsOf(entity.kind).title), entity);
  WriteTags(out, entity.tags);
  out.End();
}

void WriteList(const Call& call, EntityKind kind, const std::vector<Entity>& entities, aws::XmlWriter& out) {
  WritePage(call, MemberOf(kind, "s"), entities, PageKey, out,
            [&](const Entity& entity) { WriteMembers(out, entity); });
}

// Takes those of a role's settings that the request has.
void ConfigureRole(const Call& call, std::string_view trust_parameter, db::Transaction& txn, Entity& role) {
  role.description = call.form.Find("Description", 0, 1000).value_or(role.description);
  role.max_session = std::chrono::seconds(
      call.form.FindInteger("MaxSessionDuration", 3600, 43'200).value_or(role.max_session.count()));
  if (!trust_parameter.empty()) access::iam::SetTrustPolicy(txn, role, call.Document(trust_parameter));
  UpdateEntity(txn, role);
}

void Create(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  Entity draft{.kind = kind, .path = call.form.Find("Path").value_or("/"), .name = call.Named(kind).name};
  AddTags(draft, call.Tags());
  const auto complete = [&](db::Transaction& txn, Entity& entity) {
    if (kind == kRole) ConfigureRole(call, "AssumeRolePolicyDocument", txn, entity);
  };
  WriteWhole(out, call.directory.Create(call.caller, draft, complete));
}

void Get(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  call.Read(kind == kUser ? call.UserOrSelf() : call.Named(kind), [&](db::Transaction& txn, const Entity& entity) {
    WriteWhole(out, entity);
    if (kind == kGroup) WriteList(call, kUser, MembersOf(txn, entity), out);
  });
}

void List(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  const std::string prefix = call.PathPrefix();
  call.CheckOn(fmt::format("{}{}", TraitsOf(kind).word, prefix));
  std::vector<Entity> entities =
      call.directory.database.Read([&](db::Transaction& txn) { return ListEntities(txn, call.caller.account, kind); });
  std::erase_if(entities, [&](const Entity& entity) { return !entity.path.starts_with(prefix); });
  WriteList(call, kind, entities, out);
}

void Rename(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  call.directory.Rename(call.caller, call.action, call.Named(kind), call.form.Find("NewPath", 1, 512),
                        call.form.Find("New" + MemberOf(kind, "Name"), 1, TraitsOf(kind).name_length));
}

void Delete(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  call.Change(call.Named(kind), access::iam::DeleteEntity);
}

Entity ChangeRole(const Call& call, std::string_view trust_parameter) {
  Entity changed;
  call.Change(call.Named(kRole), [&](db::Transaction& txn, Entity& role) {
    ConfigureRole(call, trust_parameter, txn, role);
    changed = role;
  });
  return changed;
}

void UpdateRole(const Call& call, aws::XmlWriter& /*out*/) { ChangeRole(call, ""); }
void UpdateRoleDescription(const Call& call, aws::XmlWriter& out) { WriteWhole(out, ChangeRole(call, "")); }
void UpdateTrust(const Call& call, aws::XmlWriter& /*out*/) { ChangeRole(call, "PolicyDocument"); }

template <auto kChange>
void ChangeMembers(const Call& call, aws::XmlWriter& /*out*/) {
  call.Change(call.Named(kGroup), [&](db::Transaction& txn, const Entity& group) {
    kChange(txn, group, GetEntity(txn, group.account, kUser, call.Named(kUser).name));
  });
}

void ListGroupsForUser(const Call& call, aws::XmlWriter& out) {
  call.Read(call.Named(kUser),
            [&](db::Transaction& txn, const Entity& user) { WriteList(call, kGroup, GroupsOf(txn, user), out); });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreateUser", "UserName Path Tags", For<kUser, Create>},
    {"GetUser", "UserName", For<kUser, Get>},
    {"ListUsers", "PathPrefix Marker MaxItems", For<kUser, List>},
    {"UpdateUser", "UserName NewPath NewUserName", For<kUser, Rename>},
    {"DeleteUser", "UserName", For<kUser, Delete>},
    {"CreateGroup", "GroupName Path", For<kGroup, Create>},
    {"GetGroup", "GroupName Marker MaxItems", For<kGroup, Get>},
    {"ListGroups", "PathPrefix Marker MaxItems", For<kGroup, List>},
    {"UpdateGroup", "GroupName NewPath NewGroupName", For<kGroup, Rename>},
    {"DeleteGroup", "GroupName", For<kGroup, Delete>},
    {"AddUserToGroup", "GroupName UserName", ChangeMembers<access::iam::AddMember>},
    {"RemoveUserFromGroup", "GroupName UserName", ChangeMembers<access::iam::RemoveMember>},
    {"ListGroupsForUser", "UserName Marker MaxItems", ListGroupsForUser},
    {"CreateRole", "RoleName Path Tags AssumeRolePolicyDocument Description MaxSessionDuration", For<kRole, Create>},
    {"GetRole", "RoleName", For<kRole, Get>},
    {"ListRoles", "PathPrefix Marker MaxItems", For<kRole, List>},
    {"UpdateRole", "RoleName Description MaxSessionDuration", UpdateRole},
    {"UpdateRoleDescription", "RoleName Description", UpdateRoleDescription},
    {"UpdateAssumeRolePolicy", "RoleName PolicyDocument", UpdateTrust},
    {"DeleteRole", "RoleName", For<kRole, Delete>},
});

}  // namespace

std::span<const Operation> PrincipalOperations() { return kOperations; }

}  // namespace firn::api::iam
