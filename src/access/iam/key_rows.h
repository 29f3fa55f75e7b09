#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/vault.h"
#include "platform/aws/sigv4.h"
#include "platform/db/database.h"

// Lasting access keys. The first account's configured root key is not among them.
namespace firn::access::iam {

struct AccessKey {
  std::string id;
  std::string account;
  std::string owner_id;  // A user's id, or the account for its root.
  std::string sealed_secret;
  bool active = true;
  Instant created_at;

  bool of_root() const { return owner_id == account; }
  std::string Secret(const Vault& vault) const;
};

std::optional<AccessKey> FindAccessKey(db::Transaction& txn, std::string_view id);

// Oldest first.
std::vector<AccessKey> AccessKeysOf(db::Transaction& txn, std::string_view owner_id);

aws::Credentials NewCredentials();

// Fails with kQuotaExceeded if the owner has two.
void InsertAccessKey(db::Transaction& txn, const Vault& vault, const aws::Credentials& key, std::string_view account,
                     std::string_view owner_id, Instant now);
void SetAccessKeyActive(db::Transaction& txn, std::string_view id, bool active);
void DeleteAccessKey(db::Transaction& txn, std::string_view id);

void ResealAccessKeys(db::Transaction& txn, const Vault& from, const Vault& to);

}  // namespace firn::access::iam
