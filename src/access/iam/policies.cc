#include "access/iam/policies.h"

#include <algorithm>

#include "access/iam/aws_policies.h"
#include "access/iam/entities.h"
#include "access/policy/document.h"
#include "platform/base/error.h"

namespace firn::access::iam {
namespace {

constexpr size_t kMaxManagedCharacters = 6144;
constexpr size_t kMaxTrustCharacters = 8192;
constexpr size_t kMaxVersions = 5;

// As AWS counts it: without white space.
size_t SizeOf(std::string_view document) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
  return CountCodePoints(document) - static_cast<size_t>(std::ranges::count_if(document, is_space));
}

void CheckSize(size_t size, size_t limit, std::string_view what) {
  if (size > limit) {
    Fail(Code::kQuotaExceeded, "{} can have {} characters beside white space, not {}", what, limit, size);
  }
}

std::optional<Entity> FindManagedPolicy(db::Transaction& txn, std::string_view account, std::string_view arn) {
  std::optional<Entity> found = FindEntityByArn(txn, arn);
  const bool usable =
      found && found->kind == EntityKind::kPolicy && (found->account == account || found->account == kAwsAccount);
  return usable ? found : std::nullopt;
}

std::string DefaultDocument(db::Transaction& txn, const Entity& policy) {
  if (policy.account == kAwsAccount) return AwsPolicyDocument(policy);
  return txn.Query("SELECT document FROM iam_policy_versions WHERE policy_id = $1 AND is_default = 1", {policy.id})
      .at(0)
      .Text();
}

}  // namespace

std::vector<AppliedPolicy> PoliciesOf(db::Transaction& txn, std::string_view entity_id) {
  const std::optional<Entity> entity = FindEntityById(txn, entity_id);
  if (!entity) return {};
  std::vector<Entity> holders = GroupsOf(txn, *entity);
  holders.insert(holders.begin(), *entity);
  std::vector<AppliedPolicy> applied;
  for (const Entity& holder : holders) {
    for (InlinePolicy& policy : InlinePoliciesOf(txn, holder)) {
      applied.push_back({std::move(policy.name), "", holder.kind, holder.name, std::move(policy.document)});
    }
    for (const Entity& policy : AttachedPoliciesOf(txn, holder)) {
      applied.push_back({policy.name, policy.Arn(), holder.kind, holder.name, DefaultDocument(txn, policy)});
    }
  }
  return applied;
}

std::optional<std::string> FindManagedDocument(db::Transaction& txn, std::string_view account, std::string_view arn) {
  const std::optional<Entity> policy = FindManagedPolicy(txn, account, arn);
  return policy ? std::optional(DefaultDocument(txn, *policy)) : std::nullopt;
}

void SetTrustPolicy(db::Transaction& txn, Entity& role, std::string document) {
  CheckSize(SizeOf(document), kMaxTrustCharacters, "a trust policy");
  role.trust_pins = PinPrincipals(txn, policy::Document::Parse(document, policy::Kind::kTrust).NamedPrincipals());
  role.trust_policy = std::move(document);
}

std::vector<InlinePolicy> InlinePoliciesOf(db::Transaction& txn, const Entity& holder) {
  std::vector<InlinePolicy> policies;
  for (db::Row& row : txn.Query(
           "SELECT name, document FROM iam_inline_policies WHERE holder_id = $1 ORDER BY LOWER(name)", {holder.id})) {
    policies.push_back({row.Text(), row.Text()});
  }
  return policies;
}

InlinePolicy GetInlinePolicy(db::Transaction& txn, const Entity& holder, std::string_view name) {
  for (InlinePolicy& policy : InlinePoliciesOf(txn, holder)) {
    if (EqualsIgnoringCase(policy.name, name)) return std::move(policy);
  }
  Fail(Code::kNoSuchEntity, "the {} {} has no inline policy {}", TraitsOf(holder.kind).word, holder.name, name);
}

void PutInlinePolicy(db::Transaction& txn, const Entity& holder, const InlinePolicy& policy) {
  CheckName(policy.name, TraitsOf(EntityKind::kPolicy).name_length);
  txn.Execute("DELETE FROM iam_inline_policies WHERE holder_id = $1 AND LOWER(name) = $2",
              {holder.id, AsciiLower(policy.name)});
  size_t size = SizeOf(policy.document);
  for (const InlinePolicy& other : InlinePoliciesOf(txn, holder)) size += SizeOf(other.document);
  const KindTraits& traits = TraitsOf(holder.kind);
  CheckSize(size, traits.inline_characters, fmt::format("a {}'s inline policies together", traits.word));
  policy::Document::Parse(policy.document, policy::Kind::kIdentity);
  txn.Execute("INSERT INTO iam_inline_policies VALUES ($1, $2, $3)", {holder.id, policy.name, policy.document});
}

void DeleteInlinePolicy(db::Transaction& txn, const Entity& holder, std::string_view name) {
  txn.Execute("DELETE FROM iam_inline_policies WHERE holder_id = $1 AND name = $2",
              {holder.id, GetInlinePolicy(txn, holder, name).name});
}

std::vector<Entity> AttachedPoliciesOf(db::Transaction& txn, const Entity& holder) {
  std::vector<Entity> policies;
  for (db::Row& row :
       txn.Query("SELECT policy_arn FROM iam_attachments WHERE holder_id = $1 ORDER BY policy_arn", {holder.id})) {
    policies.push_back(FindEntityByArn(txn, row.Text()).value());
  }
  return policies;
}

size_t CountAttachments(db::Transaction& txn, std::string_view account, const Entity& policy) {
  std::vector<db::Row> rows = txn.Query(
      "SELECT COUNT(*) FROM iam_attachments JOIN iam_entities ON id = holder_id WHERE policy_arn = $1 AND account = $2",
      {policy.Arn(), account});
  return static_cast<size_t>(rows.at(0).Integer());
}

void AttachPolicy(db::Transaction& txn, const Entity& holder, std::string_view arn) {
  if (!FindManagedPolicy(txn, holder.account, arn)) {
    Fail(Code::kNoSuchEntity, "Policy {} does not exist or is not attachable.", Excerpt(arn));
  }
  txn.Execute("INSERT INTO iam_attachments VALUES ($1, $2) ON CONFLICT DO NOTHING", {holder.id, arn});
  const KindTraits& traits = TraitsOf(holder.kind);
  if (AttachedPoliciesOf(txn, holder).size() > traits.attachments) {
    Fail(Code::kQuotaExceeded, "a {} can have {} attached policies", traits.word, traits.attachments);
  }
}

void DetachPolicy(db::Transaction& txn, const Entity& holder, std::string_view arn) {
  if (txn.Execute("DELETE FROM iam_attachments WHERE holder_id = $1 AND policy_arn = $2", {holder.id, arn}) == 0) {
    Fail(Code::kNoSuchEntity, "the policy {} is not attached to the {} {}", Excerpt(arn), TraitsOf(holder.kind).word,
         holder.name);
  }
}

std::vector<PolicyVersion> VersionsOf(db::Transaction& txn, const Entity& policy) {
  if (policy.account == kAwsAccount) return {{1, AwsPolicyDocument(policy), true, policy.created_at}};
  std::vector<PolicyVersion> versions;
  for (db::Row& row : txn.Query("SELECT number, document, is_default, created_at FROM iam_policy_versions "
                                "WHERE policy_id = $1 ORDER BY number DESC",
                                {policy.id})) {
    versions.push_back({row.Integer(), row.Text(), row.Integer() != 0, row.Time()});
  }
  return versions;
}

PolicyVersion GetVersion(db::Transaction& txn, const Entity& policy, std::string_view id) {
  for (PolicyVersion& version : VersionsOf(txn, policy)) {
    if (version.Id() == id) return std::move(version);
  }
  Fail(Code::kNoSuchEntity, "the policy {} has no version {}", policy.Arn(), Excerpt(id));
}

PolicyVersion AddVersion(db::Transaction& txn, const Entity& policy, PolicyVersion version) {
  CheckSize(SizeOf(version.document), kMaxManagedCharacters, "a managed policy");
  policy::Document::Parse(version.document, policy::Kind::kIdentity);
  if (VersionsOf(txn, policy).size() >= kMaxVersions) {
    Fail(Code::kQuotaExceeded, "a managed policy can have {} versions; delete one first", kMaxVersions);
  }
  txn.Execute("UPDATE iam_entities SET versions_made = versions_made + 1 WHERE id = $1", {policy.id});
  version.number = txn.Query("SELECT versions_made FROM iam_entities WHERE id = $1", {policy.id}).at(0).Integer();
  txn.Execute("INSERT INTO iam_policy_versions VALUES ($1, $2, $3, 0, $4)",
              {policy.id, version.number, version.document, version.created_at});
  if (version.is_default) SetDefaultVersion(txn, policy, version.Id());
  return version;
}

void SetDefaultVersion(db::Transaction& txn, const Entity& policy, std::string_view id) {
  txn.Execute(
      "UPDATE iam_policy_versions SET is_default = CASE WHEN number = $1 THEN 1 ELSE 0 END WHERE policy_id = $2",
      {GetVersion(txn, policy, id).number, policy.id});
}

void DeleteVersion(db::Transaction& txn, const Entity& policy, std::string_view id) {
  const PolicyVersion version = GetVersion(txn, policy, id);
  if (version.is_default) Fail(Code::kNotEmpty, "cannot delete {}, which is the policy's default version", id);
  txn.Execute("DELETE FROM iam_policy_versions WHERE policy_id = $1 AND number = $2", {policy.id, version.number});
}

}  // namespace firn::access::iam
