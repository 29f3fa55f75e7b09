#include "access/sessions/keyring.h"

#include <algorithm>

#include "access/authenticator.h"
#include "access/iam/key_rows.h"
#include "access/iam/revision.h"
#include "access/sessions/callers.h"
#include "access/sessions/session_token.h"
#include "platform/aws/arn.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/random.h"

namespace firn::access {
namespace {

constexpr std::string_view kTemporaryPrefix = "ASIA";
constexpr size_t kMaxKnownKeys = 4096;

[[noreturn]] void FailAsEnded(std::string_view id, std::string_view why) {
  Fail(Code::kUnknownKey, "the temporary key {} is no longer valid: {}", id, why);
}

std::optional<iam::AccessKey> FindActiveKey(db::Transaction& txn, std::string_view id) {
  std::optional<iam::AccessKey> key = iam::FindAccessKey(txn, id);
  return key && key->active ? key : std::nullopt;
}

std::optional<Caller> FindHolder(db::Transaction& txn, const std::string& id, Identity identity) {
  if (aws::IsAccountId(id)) return RootCaller(id, std::move(identity));
  const std::optional<iam::Entity> entity = iam::FindEntityById(txn, id);
  return entity ? std::optional(EntityCaller(*entity, std::move(identity))) : std::nullopt;
}

Key MakeKey(std::string_view id, std::string secret, std::string token, Caller holder) {
  holder.access_key_id = id;
  return {std::move(secret), std::move(token), std::move(holder)};
}

}  // namespace

Keyring::Keyring(const aws::Credentials& root, db::Database& database, const Vault& vault, const Clock& clock,
                 std::vector<std::string> providers)
    : root_(
          std::make_shared<Key>(MakeKey(root.access_key_id, root.secret, "", RootCaller(std::string(kFirstAccount))))),
      database_(database),
      vault_(vault),
      clock_(clock),
      providers_(std::move(providers)) {}

std::shared_ptr<const Key> Keyring::Get(std::string_view id, std::string_view session_token) const {
  if (id == root_->id()) return root_;
  if (!id.starts_with(kTemporaryPrefix)) return Read(id, "");
  if (session_token.empty()) {
    Fail(Code::kUnknownKey, "the access key id {} is a temporary key's, and needs its session token", Excerpt(id));
  }
  std::shared_ptr<const Key> key = Read(id, session_token);
  if (key->expires_at() <= clock_.Now()) {
    Fail(Code::kExpiredToken, "The security token included in the request is expired: it ended at {}",
         FormatIso8601(key->expires_at()));
  }
  return key;
}

Key Keyring::KeyOf(const Caller& caller) const {
  if (caller.identity && caller.identity->session) return Seal(caller.access_key_id, *caller.identity);
  return *Get(caller.access_key_id, "");
}

Key Keyring::Issue(const Identity& identity) const {
  return Seal(fmt::format("{}{}", kTemporaryPrefix, RandomText(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")), identity);
}

Key Keyring::Seal(std::string_view id, const Identity& identity) const {
  const std::string token = SealSessionToken(vault_, id, identity);
  return database_.Read([&](db::Transaction& txn) { return ReadTemporary(txn, id, token, identity); });
}

std::shared_ptr<const Key> Keyring::Read(std::string_view id, std::string_view token) const {
  return database_.Read([&](db::Transaction& txn) -> std::shared_ptr<const Key> {
    const int64_t revision = iam::ReadRevision(txn);
    std::unique_lock lock(mutex_);
    if (const auto found = known_.find(std::string(id)); revision == revision_ && found != known_.end()) {
      if (SecretsEqual(found->second->session_token, token)) return found->second;
    }
    lock.unlock();

    std::shared_ptr<const Key> key;
    if (token.empty()) {
      key = std::make_shared<Key>(ReadLasting(txn, id));
    } else if (std::optional<Identity> identity = OpenSessionToken(vault_, id, token)) {
      key = std::make_shared<Key>(ReadTemporary(txn, id, std::string(token), std::move(*identity)));
    } else {
      Fail(Code::kUnknownKey, "the session token is not that of the access key id {}", Excerpt(id));
    }

    lock.lock();
    if (revision > revision_ || known_.size() >= kMaxKnownKeys) known_.clear();
    revision_ = std::max(revision_, revision);
    if (revision == revision_) known_.insert_or_assign(std::string(id), key);
    return key;
  });
}

Key Keyring::ReadLasting(db::Transaction& txn, std::string_view id) const {
  const std::optional<iam::AccessKey> key = FindActiveKey(txn, id);
  std::optional<Caller> holder = key ? FindHolder(txn, key->owner_id, {}) : std::nullopt;
  if (!holder) {
    Fail(Code::kUnknownKey, "the access key id {} is unknown here, or disabled; `firn env` prints the server's key",
         Excerpt(id));
  }
  return MakeKey(id, key->Secret(vault_), "", std::move(*holder));
}

Key Keyring::ReadTemporary(db::Transaction& txn, std::string_view id, std::string token, Identity identity) const {
  const SessionTerms& terms = identity.session.value();
  // The root key can get a new secret under its old id, so its sessions' secrets depend on it.
  std::string subject(id);
  if (terms.origin_key_id == root_->id()) {
    subject += root_->secret;
  } else if (!terms.origin_key_id.empty() && !FindActiveKey(txn, terms.origin_key_id)) {
    FailAsEnded(id, "the key that it stems from is disabled or deleted");
  }
  for (const std::string& role : terms.origin_role_ids) {
    if (!iam::FindEntityById(txn, role)) FailAsEnded(id, "a role that it stems from is deleted");
  }
  if (!terms.origin_provider.empty() &&
      std::ranges::count(providers_, SplitOnce(terms.origin_provider, '/').second) == 0) {
    FailAsEnded(id, "its OIDC provider is no longer configured");
  }
  const std::string holder_id = identity.id;
  std::optional<Caller> holder = FindHolder(txn, holder_id, std::move(identity));
  if (!holder) FailAsEnded(id, "its role or user is deleted");
  constexpr size_t kSecretBytes = 30;  // Forty characters, as on AWS.
  return MakeKey(id, ToBase64(vault_.Derive("session secret", subject).substr(0, kSecretBytes)), std::move(token),
                 std::move(*holder));
}

}  // namespace firn::access
