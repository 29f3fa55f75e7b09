#include <array>

#include "access/policy/request_keys.h"
#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using enum EntityKind;

void Tag(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  const StringMap tags = call.Tags();
  const access::Caller caller = access::policy::SettingTags(call.caller, tags);
  call.directory.Change(caller, call.action, call.Named(kind), [&](db::Transaction& txn, Entity& entity) {
    AddTags(entity, tags);
    UpdateEntity(txn, entity);
  });
}

void Untag(const Call& call, EntityKind kind, aws::XmlWriter& /*out*/) {
  const std::vector<std::string> keys = call.form.Texts("TagKeys", 50);
  const access::Caller caller = access::policy::RemovingTags(call.caller, keys);
  call.directory.Change(caller, call.action, call.Named(kind), [&](db::Transaction& txn, Entity& entity) {
    RemoveTags(entity, keys);
    UpdateEntity(txn, entity);
  });
}

void List(const Call& call, EntityKind kind, aws::XmlWriter& out) {
  using Pair = std::pair<std::string, std::string>;
  call.Read(call.Named(kind), [&](db::Transaction& /*txn*/, const Entity& entity) {
    WritePage(call, "Tags", std::vector<Pair>(entity.tags.begin(), entity.tags.end()), &Pair::first, out,
              [&](const Pair& tag) { out.Add("Key", tag.first).Add("Value", tag.second); });
  });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"TagUser", "UserName Tags", For<kUser, Tag>},
    {"UntagUser", "UserName TagKeys", For<kUser, Untag>},
    {"ListUserTags", "UserName Marker MaxItems", For<kUser, List>},
    {"TagRole", "RoleName Tags", For<kRole, Tag>},
    {"UntagRole", "RoleName TagKeys", For<kRole, Untag>},
    {"ListRoleTags", "RoleName Marker MaxItems", For<kRole, List>},
    {"TagPolicy", "PolicyArn Tags", For<kPolicy, Tag>},
    {"UntagPolicy", "PolicyArn TagKeys", For<kPolicy, Untag>},
    {"ListPolicyTags", "PolicyArn Marker MaxItems", For<kPolicy, List>},
});

}  // namespace

std::span<const Operation> TagOperations() { return kOperations; }

}  // namespace firn::api::iam
