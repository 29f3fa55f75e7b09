// The inline and attached policies of users, groups and roles.

#include <array>

#include "access/iam/policies.h"
#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using enum EntityKind;
using access::iam::InlinePolicy;

std::string PolicyName(const Call& call) { return call.form.Get("PolicyName", 1, 128); }

void Put(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  const InlinePolicy policy{PolicyName(call), call.Document()};
  call.Change(call.Named(kind),
              [&](db::Transaction& txn, const Entity& holder) { PutInlinePolicy(txn, holder, policy); });
}

void Get(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  call.Read(call.Named(kind), [&](db::Transaction& txn, const Entity& holder) {
    const InlinePolicy policy = GetInlinePolicy(txn, holder, PolicyName(call));
    out.Add(MemberOf(kind, "Name"), holder.name).Add("PolicyName", policy.name);
    WriteDocument(out, "PolicyDocument", policy.document);
  });
}

void List(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  call.Read(call.Named(kind), [&](db::Transaction& txn, const Entity& holder) {
    WritePage(call, "PolicyNames", InlinePoliciesOf(txn, holder), &InlinePolicy::name, out,
              [&](const InlinePolicy& policy) { out.Text(policy.name); });
  });
}

void Delete(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  call.Change(call.Named(kind),
              [&](db::Transaction& txn, const Entity& holder) { DeleteInlinePolicy(txn, holder, PolicyName(call)); });
}

void ChangeAttachment(const Call& call, EntityKind kind, decltype(access::iam::AttachPolicy)* change) {
  const std::string arn = call.Named(kPolicy).name;
  access::Caller caller = call.caller;
  caller.facts["iam:PolicyARN"] = {arn};
  call.directory.Change(caller, call.action, call.Named(kind),
                        [&](db::Transaction& txn, const Entity& holder) { change(txn, holder, arn); });
}

void Attach(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  ChangeAttachment(call, kind, access::iam::AttachPolicy);
}

void Detach(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  ChangeAttachment(call, kind, access::iam::DetachPolicy);
}

void ListAttached(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  const std::string prefix = call.PathPrefix();
  call.Read(call.Named(kind), [&](db::Transaction& txn, const Entity& holder) {
    std::vector<Entity> policies = AttachedPoliciesOf(txn, holder);
    std::erase_if(policies, [&](const Entity& policy) { return !policy.path.starts_with(prefix); });
    WritePage(call, "AttachedPolicies", policies, PageKey, out,
              [&](const Entity& policy) { out.Add("PolicyName", policy.name).Add("PolicyArn", policy.Arn()); });
  });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"PutUserPolicy", "UserName PolicyName PolicyDocument", For<kUser, Put>},
    {"GetUserPolicy", "UserName PolicyName", For<kUser, Get>},
    {"ListUserPolicies", "UserName Marker MaxItems", For<kUser, List>},
    {"DeleteUserPolicy", "UserName PolicyName", For<kUser, Delete>},
    {"AttachUserPolicy", "UserName PolicyArn", For<kUser, Attach>},
    {"DetachUserPolicy", "UserName PolicyArn", For<kUser, Detach>},
    {"ListAttachedUserPolicies", "UserName PathPrefix Marker MaxItems", For<kUser, ListAttached>},
    {"PutGroupPolicy", "GroupName PolicyName PolicyDocument", For<kGroup, Put>},
    {"GetGroupPolicy", "GroupName PolicyName", For<kGroup, Get>},
    {"ListGroupPolicies", "GroupName Marker MaxItems", For<kGroup, List>},
    {"DeleteGroupPolicy", "GroupName PolicyName", For<kGroup, Delete>},
    {"AttachGroupPolicy", "GroupName PolicyArn", For<kGroup, Attach>},
    {"DetachGroupPolicy", "GroupName PolicyArn", For<kGroup, Detach>},
    {"ListAttachedGroupPolicies", "GroupName PathPrefix Marker MaxItems", For<kGroup, ListAttached>},
    {"PutRolePolicy", "RoleName PolicyName PolicyDocument", For<kRole, Put>},
    {"GetRolePolicy", "RoleName PolicyName", For<kRole, Get>},
    {"ListRolePolicies", "RoleName Marker MaxItems", For<kRole, List>},
    {"DeleteRolePolicy", "RoleName PolicyName", For<kRole, Delete>},
    {"AttachRolePolicy", "RoleName PolicyArn", For<kRole, Attach>},
    {"DetachRolePolicy", "RoleName PolicyArn", For<kRole, Detach>},
    {"ListAttachedRolePolicies", "RoleName PathPrefix Marker MaxItems", For<kRole, ListAttached>},
});

}  // namespace

std::span<const Operation> HeldPolicyOperations() { return kOperations; }

}  // namespace firn::api::iam
