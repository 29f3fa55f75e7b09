#include "access/iam/key_rows.h"

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::access::iam {
namespace {

constexpr size_t kMaxKeysOfOwner = 2;

// A sealed secret is worthless in another row, or under another owner.
std::string PurposeOf(std::string_view id, std::string_view owner_id) {
  return fmt::format("secret of {} for {}", id, owner_id);
}

std::vector<AccessKey> Select(db::Transaction& txn, std::string_view sql_end, db::Parameters parameters) {
  std::vector<AccessKey> keys;
  for (db::Row& row : txn.Query(
           fmt::format("SELECT id, account, owner_id, sealed_secret, active, created_at FROM access_keys {}", sql_end),
           parameters)) {
    keys.push_back({row.Text(), row.Text(), row.Text(), row.Text(), row.Integer() != 0, row.Time()});
  }
  return keys;
}

}  // namespace

std::string AccessKey::Secret(const Vault& vault) const {
  std::optional<std::string> secret = vault.Open(PurposeOf(id, owner_id), FromBase64(sealed_secret).value_or(""));
  if (!secret) Fail(Code::kCorrupt, "the stored secret of the access key {} does not open with the master key", id);
  return std::move(*secret);
}

std::optional<AccessKey> FindAccessKey(db::Transaction& txn, std::string_view id) {
  std::vector<AccessKey> keys = Select(txn, "WHERE id = $1", {id});
  return keys.empty() ? std::nullopt : std::optional(std::move(keys.front()));
}

std::vector<AccessKey> AccessKeysOf(db::Transaction& txn, std::string_view owner_id) {
  return Select(txn, "WHERE owner_id = $1 ORDER BY created_at, id", {owner_id});
}

aws::Credentials NewCredentials() {
  return {"AKIA" + RandomText(16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
          RandomText(40, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")};
}

void InsertAccessKey(db::Transaction& txn, const Vault& vault, const aws::Credentials& key, std::string_view account,
                     std::string_view owner_id, Instant now) {
  if (AccessKeysOf(txn, owner_id).size() >= kMaxKeysOfOwner) {
    Fail(Code::kQuotaExceeded, "a user can have {} access keys; delete one first", kMaxKeysOfOwner);
  }
  const std::string sealed = ToBase64(vault.Seal(PurposeOf(key.access_key_id, owner_id), key.secret));
  txn.Execute("INSERT INTO access_keys VALUES ($1, $2, $3, $4, 1, $5)",
              {key.access_key_id, account, owner_id, sealed, now});
}

void SetAccessKeyActive(db::Transaction& txn, std::string_view id, bool active) {
  txn.Execute("UPDATE access_keys SET active = $1 WHERE id = $2", {active, id});
}

void DeleteAccessKey(db::Transaction& txn, std::string_view id) {
  txn.Execute("DELETE FROM access_keys WHERE id = $1", {id});
}

void ResealAccessKeys(db::Transaction& txn, const Vault& from, const Vault& to) {
  for (const AccessKey& key : Select(txn, "", {})) {
    txn.Execute("UPDATE access_keys SET sealed_secret = $1 WHERE id = $2",
                {ToBase64(to.Seal(PurposeOf(key.id, key.owner_id), key.Secret(from))), key.id});
  }
}

}  // namespace firn::access::iam
