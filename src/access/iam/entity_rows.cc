// Reading entities.

#include <algorithm>
#include <array>

#include "access/authorizer.h"
#include "access/iam/aws_policies.h"
#include "access/iam/entities.h"
#include "platform/aws/arn.h"
#include "platform/base/error.h"
#include "platform/base/json.h"

namespace firn::access::iam {
namespace {

// In the order of EntityKind.
constexpr auto kTraits = std::to_array<KindTraits>({
    {"user", "User", "AIDA", 64, 5000, 2048, 20},
    {"group", "Group", "AGPA", 128, 500, 5120, 10},
    {"role", "Role", "AROA", 64, 10'000, 10'240, 25},
    {"policy", "Policy", "ANPA", 128, 10'000, 0, 0},
});

std::optional<EntityKind> KindNamed(std::string_view word) {
  const auto* const found = std::ranges::find(kTraits, word, &KindTraits::word);
  return found == kTraits.end() ? std::nullopt : std::optional(static_cast<EntityKind>(found - kTraits.begin()));
}

StringMap ReadMap(const std::string& json) {
  if (json == "{}") return {};
  const JsonDocument document(json);
  return document.root().As<StringMap>();
}

std::vector<Entity> Select(db::Transaction& txn, std::string_view condition, db::Parameters parameters) {
  const std::string sql = fmt::format(
      "SELECT kind, id, account, path, name, description, tags, created_at, trust_policy, trust_pins, "
      "max_session_seconds FROM iam_entities WHERE {} ORDER BY LOWER(name)",
      condition);
  std::vector<Entity> entities;
  for (db::Row& row : txn.Query(sql, parameters)) {
    entities.push_back({KindNamed(row.Text()).value(), row.Text(), row.Text(), row.Text(), row.Text(), row.Text(),
                        ReadMap(row.Text()), row.Time(), row.Text(), ReadMap(row.Text()),
                        std::chrono::seconds(row.Integer())});
  }
  return entities;
}

std::optional<Entity> First(std::vector<Entity> entities) {
  return entities.empty() ? std::nullopt : std::optional(std::move(entities.front()));
}

}  // namespace

const KindTraits& TraitsOf(EntityKind kind) { return kTraits.at(static_cast<size_t>(kind)); }

std::string Entity::Arn() const {
  if (id == account) return RootArn(account);
  return fmt::format("arn:aws:iam::{}:{}{}{}", account, TraitsOf(kind).word, path, name);
}

std::optional<Entity> ParseEntityArn(std::string_view arn) {
  if (!ConsumePrefix(arn, "arn:aws:iam::")) return std::nullopt;
  const auto [account, resource] = SplitOnce(arn, ':');
  const size_t path_at = resource.find('/');
  const size_t name_at = resource.rfind('/') + 1;
  const std::optional<EntityKind> kind = KindNamed(resource.substr(0, path_at));
  if (!kind || path_at == std::string_view::npos || name_at == resource.size()) return std::nullopt;
  if (!aws::IsAccountId(account) && (account != kAwsAccount || kind != EntityKind::kPolicy)) return std::nullopt;
  return Entity{.kind = *kind,
                .account = std::string(account),
                .path = std::string(resource.substr(path_at, name_at - path_at)),
                .name = std::string(resource.substr(name_at))};
}

std::optional<Entity> FindEntityById(db::Transaction& txn, std::string_view id) {
  return First(Select(txn, "id = $1", {id}));
}

std::optional<Entity> FindEntityByName(db::Transaction& txn, std::string_view account, EntityKind kind,
                                       std::string_view name) {
  if (account == kAwsAccount) return kind == EntityKind::kPolicy ? FindAwsPolicy(name) : std::nullopt;
  return First(
      Select(txn, "account = $1 AND kind = $2 AND LOWER(name) = $3", {account, TraitsOf(kind).word, AsciiLower(name)}));
}

std::optional<Entity> FindEntityByArn(db::Transaction& txn, std::string_view arn) {
  std::optional<Entity> entity = ParseEntityArn(arn);
  if (entity) entity = FindEntityByName(txn, entity->account, entity->kind, entity->name);
  return entity && entity->Arn() == arn ? entity : std::nullopt;
}

std::vector<Entity> ListEntities(db::Transaction& txn, std::string_view account, EntityKind kind) {
  return Select(txn, "account = $1 AND kind = $2", {account, TraitsOf(kind).word});
}

std::vector<Entity> MembersOf(db::Transaction& txn, const Entity& group) {
  return Select(txn, "id IN (SELECT user_id FROM iam_members WHERE group_id = $1)", {group.id});
}

std::vector<Entity> GroupsOf(db::Transaction& txn, const Entity& user) {
  return Select(txn, "id IN (SELECT group_id FROM iam_members WHERE user_id = $1)", {user.id});
}

std::vector<Entity> HoldersOf(db::Transaction& txn, std::string_view account, std::string_view policy_arn) {
  return Select(txn, "account = $1 AND id IN (SELECT holder_id FROM iam_attachments WHERE policy_arn = $2)",
                {account, policy_arn});
}

StringMap PinPrincipals(db::Transaction& txn, const std::vector<std::string>& arns) {
  StringMap pins;
  for (const std::string& arn : arns) {
    const std::optional<Entity> entity = FindEntityByArn(txn, arn);
    if (!entity || (entity->kind != EntityKind::kUser && entity->kind != EntityKind::kRole)) {
      Fail(Code::kMalformedPolicy, "Invalid principal in policy: there is no user or role {}", Excerpt(arn));
    }
    pins.emplace(arn, entity->id);
  }
  return pins;
}

}  // namespace firn::access::iam
