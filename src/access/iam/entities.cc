// Changing entities.

#include "access/iam/entities.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"
#include "platform/base/json_writer.h"
#include "platform/base/random.h"

namespace firn::access::iam {
namespace {

constexpr size_t kMaxPathLength = 512;
constexpr size_t kMaxTags = 50;
constexpr size_t kMaxGroupsOfUser = 10;

// Rows that must be removed before the entity $1 is.
struct Dependents {
  std::string_view rows;
  std::string_view remedy;
};

constexpr auto kDependents = std::to_array<Dependents>({
    {"access_keys WHERE owner_id = $1", "delete its access keys"},
    {"iam_inline_policies WHERE holder_id = $1", "delete its inline policies"},
    {"iam_attachments WHERE holder_id = $1", "detach its policies"},
    {"iam_members WHERE user_id = $1", "remove it from its groups"},
    {"iam_members WHERE group_id = $1", "remove its users"},
    {"iam_policy_versions WHERE policy_id = $1 AND is_default = 0", "delete all but its default version"},
});

size_t Count(db::Transaction& txn, std::string_view rows, db::Parameters parameters) {
  return static_cast<size_t>(txn.Query(fmt::format("SELECT COUNT(*) FROM {}", rows), parameters).at(0).Integer());
}

bool IsLetterOrDigitOr(char c, std::string_view others) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
         others.find(c) != std::string_view::npos;
}

void CheckTagText(std::string_view text) {
  const auto fits = [](char c) { return static_cast<unsigned char>(c) > 0x7F || IsLetterOrDigitOr(c, " _.:/=+-@"); };
  if (!std::ranges::all_of(text, fits)) {
    Fail(Code::kInvalid, "\"{}\" cannot be in a tag, which has letters, digits, spaces and _.:/=+-@", Excerpt(text));
  }
}

void CheckNaming(db::Transaction& txn, const Entity& entity) {
  const KindTraits& traits = TraitsOf(entity.kind);
  CheckName(entity.name, traits.name_length);
  CheckPath(entity.path);
  const std::optional<Entity> namesake = FindEntityByName(txn, entity.account, entity.kind, entity.name);
  if (namesake && namesake->id != entity.id) {
    Fail(Code::kAlreadyExists, "{} with name {} already exists.", traits.title, namesake->name);
  }
}

std::string Print(const StringMap& map) { return JsonWriter().Value(map).TakeText(); }

}  // namespace

std::string NewEntityId(EntityKind kind) {
  return std::string(TraitsOf(kind).id_prefix) + RandomText(17, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
}

void CheckName(std::string_view name, size_t longest) {
  const auto fits = [](char c) { return IsLetterOrDigitOr(c, "_+=,.@-"); };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, fits)) {
    Fail(Code::kInvalid, "\"{}\" is not a name of 1 to {} letters, digits and _+=,.@-", Excerpt(name), longest);
  }
}

void CheckPath(std::string_view path) {
  const auto fits = [](char c) { return c >= '!' && c <= '~'; };
  if (!path.starts_with('/') || !path.ends_with('/') || path == "//" || path.size() > kMaxPathLength ||
      !std::ranges::all_of(path, fits)) {
    Fail(Code::kInvalid, "\"{}\" is not a path, which begins and ends with / and has up to {} visible ASCII characters",
         Excerpt(path), kMaxPathLength);
  }
}

void InsertEntity(db::Transaction& txn, const Entity& entity) {
  const KindTraits& traits = TraitsOf(entity.kind);
  CheckNaming(txn, entity);
  if (Count(txn, "iam_entities WHERE account = $1 AND kind = $2", {entity.account, traits.word}) >=
      traits.per_account) {
    Fail(Code::kQuotaExceeded, "an account has room for {} of the kind {}", traits.per_account, traits.word);
  }
  txn.Execute("INSERT INTO iam_entities VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0)",
              {entity.id, traits.word, entity.account, entity.path, entity.name, entity.description, Print(entity.tags),
               entity.created_at, entity.trust_policy, Print(entity.trust_pins), entity.max_session.count()});
}

void UpdateEntity(db::Transaction& txn, const Entity& entity) {
  CheckNaming(txn, entity);
  txn.Execute(
      "UPDATE iam_entities SET path = $1, name = $2, description = $3, tags = $4, trust_policy = $5, trust_pins = $6, "
      "max_session_seconds = $7 WHERE id = $8",
      {entity.path, entity.name, entity.description, Print(entity.tags), entity.trust_policy, Print(entity.trust_pins),
       entity.max_session.count(), entity.id});
}

void DeleteEntity(db::Transaction& txn, const Entity& entity) {
  std::vector<std::string> remedies;
  for (const Dependents& dependents : kDependents) {
    if (Count(txn, dependents.rows, {entity.id}) > 0) remedies.emplace_back(dependents.remedy);
  }
  if (Count(txn, "iam_attachments WHERE policy_arn = $1", {entity.Arn()}) > 0) remedies.emplace_back("detach it");
  if (!remedies.empty()) {
    Fail(Code::kNotEmpty, "cannot delete the {} {}: first {}", TraitsOf(entity.kind).word, entity.name,
         Join(remedies, ", and "));
  }
  txn.Execute("DELETE FROM iam_entities WHERE id = $1", {entity.id});
}

void AddTags(Entity& entity, const StringMap& tags) {
  Entity added{.kind = entity.kind};
  for (const auto& [key, value] : tags) {
    CheckTagText(key);
    CheckTagText(value);
    if (AsciiLower(key).starts_with("aws:")) Fail(Code::kInvalid, "the tag key {} has the reserved prefix aws:", key);
    for (Entity* holder : {&entity, &added}) {
      RemoveTags(*holder, {key});
      holder->tags.emplace(key, value);
    }
  }
  if (added.tags.size() < tags.size()) Fail(Code::kContradictory, "two tag keys differ only in letter case");
  if (entity.tags.size() > kMaxTags) {
    Fail(Code::kQuotaExceeded, "a {} can have {} tags", TraitsOf(entity.kind).word, kMaxTags);
  }
}

void RemoveTags(Entity& entity, const std::vector<std::string>& keys) {
  for (const std::string& key : keys) {
    std::erase_if(entity.tags, [&](const auto& tag) {
      return entity.kind == EntityKind::kPolicy ? tag.first == key : EqualsIgnoringCase(tag.first, key);
    });
  }
}

void AddMember(db::Transaction& txn, const Entity& group, const Entity& user) {
  txn.Execute("INSERT INTO iam_members VALUES ($1, $2) ON CONFLICT DO NOTHING", {user.id, group.id});
  if (Count(txn, "iam_members WHERE user_id = $1", {user.id}) > kMaxGroupsOfUser) {
    Fail(Code::kQuotaExceeded, "a user can be in {} groups", kMaxGroupsOfUser);
  }
}

void RemoveMember(db::Transaction& txn, const Entity& group, const Entity& user) {
  txn.Execute("DELETE FROM iam_members WHERE user_id = $1 AND group_id = $2", {user.id, group.id});
}

}  // namespace firn::access::iam
