#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/vault.h"
#include "platform/db/database.h"

// The database knows its master key by a fingerprint, so that a start with another key is refused.
namespace firn::access {

// From base64. Fails with kInvalid, without repeating the text.
Vault ParseMasterKey(std::string_view text);
std::string NewMasterKey();

std::string FingerprintOf(const Vault& vault);

// Nothing before the first master key.
std::optional<std::string> ReadFingerprint(db::Transaction& txn);

// Makes it the database's master key. Stored access keys are sealed anew if `previous` can open them, and without it
// they are deleted.
void AdoptMasterKey(db::Transaction& txn, const Vault& vault, const Vault* previous);

}  // namespace firn::access
