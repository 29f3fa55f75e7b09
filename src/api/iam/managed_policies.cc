#include <array>

#include "access/iam/aws_policies.h"
#include "access/iam/policies.h"
#include "api/iam/operations.h"

namespace firn::api::iam {
namespace {

using enum EntityKind;
using access::iam::PolicyVersion;

// One of the choices, with spaces between, or else empty.
std::string Choice(const Call& call, std::string_view name, std::string_view choices) {
  const std::optional<std::string> given = call.form.Find(name);
  if (given && std::ranges::count(Split(choices, ' '), *given) == 0) {
    Fail(Code::kInvalid, "{} must be one of: {}", name, choices);
  }
  return given.value_or("");
}

// No policy is ever used as a boundary.
bool AsksForBoundaries(const Call& call) {
  return Choice(call, "PolicyUsageFilter", "PermissionsPolicy PermissionsBoundary") == "PermissionsBoundary";
}

void WriteMembers(const Call& call, db::Transaction& txn, const Entity& policy, aws::XmlWriter& out) {
  const std::vector<PolicyVersion> versions = VersionsOf(txn, policy);
  out.Add("PolicyName", policy.name).Add("PolicyId", policy.id).Add("Arn", policy.Arn()).Add("Path", policy.path);
  for (const PolicyVersion& version : versions) {
    if (version.is_default) out.Add("DefaultVersionId", version.Id());
  }
  out.Add("AttachmentCount", CountAttachments(txn, call.caller.account, policy));
  out.Add("PermissionsBoundaryUsageCount", 0).Add("IsAttachable", true);
  out.Add("CreateDate", FormatIso8601(policy.created_at)).Add("UpdateDate", FormatIso8601(versions.at(0).created_at));
}

void WriteWhole(const Call& call, db::Transaction& txn, const Entity& policy, aws::XmlWriter& out) {
  WriteMembers(call, txn, policy, out.Begin("Policy"));
  if (!policy.description.empty()) out.Add("Description", policy.description);
  WriteTags(out, policy.tags);
  out.End();
}

aws::XmlWriter& WriteVersion(aws::XmlWriter& out, const PolicyVersion& version) {
  out.Add("VersionId", version.Id()).Add("IsDefaultVersion", version.is_default);
  return out.Add("CreateDate", FormatIso8601(version.created_at));
}

void Create(const Call& call, aws::XmlWriter& out) {
  Entity draft{.kind = kPolicy,
               .path = call.form.Find("Path").value_or("/"),
               .name = call.form.Get("PolicyName"),
               .description = call.form.Find("Description", 0, 1000).value_or("")};
  AddTags(draft, call.Tags());
  call.directory.Create(call.caller, draft, [&](db::Transaction& txn, const Entity& policy) {
    AddVersion(txn, policy, {.document = call.Document(), .is_default = true, .created_at = policy.created_at});
    WriteWhole(call, txn, policy, out);
  });
}

void Get(const Call& call, aws::XmlWriter& out) {
  call.Read(call.Named(kPolicy),
            [&](db::Transaction& txn, const Entity& policy) { WriteWhole(call, txn, policy, out); });
}

void List(const Call& call, aws::XmlWriter& out) {
  const std::string prefix = call.PathPrefix();
  const std::string scope = Choice(call, "Scope", "All AWS Local");
  const bool only_attached = call.form.Flag("OnlyAttached");
  const bool boundaries = AsksForBoundaries(call);
  const std::string& account = call.caller.account;
  call.CheckOn("policy" + prefix);
  call.directory.database.Read([&](db::Transaction& txn) {
    std::vector<Entity> policies = scope == "AWS" ? std::vector<Entity>() : ListEntities(txn, account, kPolicy);
    if (scope != "Local") std::ranges::copy(access::iam::AwsPolicies(), std::back_inserter(policies));
    std::erase_if(policies, [&](const Entity& policy) {
      return boundaries || !policy.path.starts_with(prefix) ||
             (only_attached && CountAttachments(txn, account, policy) == 0);
    });
    WritePage(call, "Policies", policies, PageKey, out,
              [&](const Entity& policy) { WriteMembers(call, txn, policy, out); });
  });
}

void Delete(const Call& call, aws::XmlWriter& /*out*/) { call.Change(call.Named(kPolicy), access::iam::DeleteEntity); }

void ListHolders(const Call& call, aws::XmlWriter& out) {
  const std::string prefix = call.PathPrefix();
  const std::string filter = Choice(call, "EntityFilter", "User Role Group LocalManagedPolicy AWSManagedPolicy");
  const bool boundaries = AsksForBoundaries(call);
  std::vector<Entity> holders;
  call.Read(call.Named(kPolicy), [&](db::Transaction& txn, const Entity& policy) {
    holders = access::iam::HoldersOf(txn, call.caller.account, policy.Arn());
  });
  std::erase_if(holders, [&](const Entity& holder) {
    return boundaries || !holder.path.starts_with(prefix) || (!filter.empty() && filter != MemberOf(holder.kind, ""));
  });
  std::vector<std::string> keys;
  std::ranges::transform(holders, std::back_inserter(keys), PageKey);
  const std::vector<size_t> page = ChoosePage(call, keys, out);
  for (const EntityKind kind : {kUser, kGroup, kRole}) {
    out.Begin("Policy" + MemberOf(kind, "s"));
    for (const size_t at : page) {
      if (holders[at].kind != kind) continue;
      out.Begin("member").Add(MemberOf(kind, "Name"), holders[at].name).Add(MemberOf(kind, "Id"), holders[at].id).End();
    }
    out.End();
  }
}

void CreateVersion(const Call& call, aws::XmlWriter& out) {
  PolicyVersion version{0, call.Document(), call.form.Flag("SetAsDefault"), call.directory.clock.Now()};
  call.Change(call.Named(kPolicy),
              [&](db::Transaction& txn, const Entity& policy) { version = AddVersion(txn, policy, version); });
  WriteVersion(out.Begin("PolicyVersion"), version).End();
}

void GetPolicyVersion(const Call& call, aws::XmlWriter& out) {
  call.Read(call.Named(kPolicy), [&](db::Transaction& txn, const Entity& policy) {
    const PolicyVersion version = GetVersion(txn, policy, call.form.Get("VersionId"));
    WriteDocument(out.Begin("PolicyVersion"), "Document", version.document);
    WriteVersion(out, version).End();
  });
}

void ListVersions(const Call& call, aws::XmlWriter& out) {
  const auto newest_first = [](const PolicyVersion& version) { return std::to_string(INT64_MAX - version.number); };
  call.Read(call.Named(kPolicy), [&](db::Transaction& txn, const Entity& policy) {
    WritePage(call, "Versions", VersionsOf(txn, policy), newest_first, out,
              [&](const PolicyVersion& version) { WriteVersion(out, version); });
  });
}

template <auto kChange>
void ChangeVersion(const Call& call, aws::XmlWriter& /*out*/) {
  call.Change(call.Named(kPolicy),
              [&](db::Transaction& txn, const Entity& policy) { kChange(txn, policy, call.form.Get("VersionId")); });
}

constexpr auto kOperations = std::to_array<Operation>({
    {"CreatePolicy", "PolicyName Path PolicyDocument Description Tags", Create},
    {"GetPolicy", "PolicyArn", Get},
    {"ListPolicies", "Scope OnlyAttached PathPrefix PolicyUsageFilter Marker MaxItems", List},
    {"DeletePolicy", "PolicyArn", Delete},
    {"ListEntitiesForPolicy", "PolicyArn EntityFilter PathPrefix PolicyUsageFilter Marker MaxItems", ListHolders},
    {"CreatePolicyVersion", "PolicyArn PolicyDocument SetAsDefault", CreateVersion},
    {"GetPolicyVersion", "PolicyArn VersionId", GetPolicyVersion},
    {"ListPolicyVersions", "PolicyArn Marker MaxItems", ListVersions},
    {"SetDefaultPolicyVersion", "PolicyArn VersionId", ChangeVersion<access::iam::SetDefaultVersion>},
    {"DeletePolicyVersion", "PolicyArn VersionId", ChangeVersion<access::iam::DeleteVersion>},
});

}  // namespace

std::span<const Operation> ManagedPolicyOperations() { return kOperations; }

}  // namespace firn::api::iam
