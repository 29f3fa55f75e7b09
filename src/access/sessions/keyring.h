#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "access/identity.h"
#include "access/vault.h"
#include "platform/aws/sigv4.h"
#include "platform/db/database.h"

namespace firn::access {

struct Key {
  std::string secret;
  std::string session_token;  // Empty for a lasting key.
  Caller holder;

  const std::string& id() const { return holder.access_key_id; }
  // Of a temporary key.
  Instant expires_at() const { return holder.identity->session.value().expires_at; }
};

// Knows every key that is in force: the configured root key, IAM's lasting keys, and temporary keys. Thread-safe, and
// never called inside a transaction.
class Keyring {
 public:
  // `providers` names the OIDC providers whose sessions count, as their ARNs do after "oidc-provider/".
  Keyring(const aws::Credentials& root, db::Database& database, const Vault& vault, const Clock& clock,
          std::vector<std::string> providers = {});

  // Fails with kUnknownKey or kExpiredToken. A lasting key needs no token, and any that comes with it is ignored.
  std::shared_ptr<const Key> Get(std::string_view id, std::string_view session_token) const;

  // A key with the caller's id and secret.
  Key KeyOf(const Caller& caller) const;

  // A new temporary key for an identity with a session. Nothing is stored.
  Key Issue(const Identity& identity) const;

 private:
  // Each fails with kUnknownKey.
  Key ReadLasting(db::Transaction& txn, std::string_view id) const;
  Key ReadTemporary(db::Transaction& txn, std::string_view id, std::string token, Identity identity) const;
  std::shared_ptr<const Key> Read(std::string_view id, std::string_view token) const;
  Key Seal(std::string_view id, const Identity& identity) const;

  std::shared_ptr<const Key> root_;
  db::Database& database_;
  const Vault& vault_;
  const Clock& clock_;
  std::vector<std::string> providers_;

  mutable std::mutex mutex_;
  mutable int64_t revision_ = -1;
  mutable std::unordered_map<std::string, std::shared_ptr<const Key>> known_;  // By id, at that revision.
};

}  // namespace firn::access
