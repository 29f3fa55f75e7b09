#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "access/iam/principal_rows.h"

// The rules for inline, managed and trust policies. A document is checked before it is stored: it fails with
// kMalformedPolicy or kQuotaExceeded. What is absent fails with kNoSuchEntity.
namespace firn::access::iam {

// Changes only the value.
void SetTrustPolicy(db::Transaction& txn, Entity& role, std::string document);

struct InlinePolicy {
  std::string name;
  std::string document;
};

std::vector<InlinePolicy> InlinePoliciesOf(db::Transaction& txn, const Entity& holder);
InlinePolicy GetInlinePolicy(db::Transaction& txn, const Entity& holder, std::string_view name);
void PutInlinePolicy(db::Transaction& txn, const Entity& holder, const InlinePolicy& policy);
void DeleteInlinePolicy(db::Transaction& txn, const Entity& holder, std::string_view name);

std::vector<Entity> AttachedPoliciesOf(db::Transaction& txn, const Entity& holder);
size_t CountAttachments(db::Transaction& txn, std::string_view account, const Entity& policy);
void AttachPolicy(db::Transaction& txn, const Entity& holder, std::string_view arn);
void DetachPolicy(db::Transaction& txn, const Entity& holder, std::string_view arn);

struct PolicyVersion {
  int64_t number = 0;  // Never given again.
  std::string document;
  bool is_default = false;
  Instant created_at;

  std::string Id() const { return "v" + std::to_string(number); }
};

// Newest first. One of them is the default.
std::vector<PolicyVersion> VersionsOf(db::Transaction& txn, const Entity& policy);
PolicyVersion GetVersion(db::Transaction& txn, const Entity& policy, std::string_view id);
// Returns it with its number.
PolicyVersion AddVersion(db::Transaction& txn, const Entity& policy, PolicyVersion version);
void SetDefaultVersion(db::Transaction& txn, const Entity& policy, std::string_view id);
// Fails with kNotEmpty for the default.
void DeleteVersion(db::Transaction& txn, const Entity& policy, std::string_view id);

}  // namespace firn::access::iam
