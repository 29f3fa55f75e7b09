#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/identity.h"
#include "access/vault.h"

// A session token holds a temporary key's identity, sealed, so that the server stores nothing for it.
namespace firn::access {

std::string SealSessionToken(const Vault& vault, std::string_view key_id, const Identity& identity);

// Nothing unless the token was made for this key. The identity lacks its kind and ARN, which its id leads to.
std::optional<Identity> OpenSessionToken(const Vault& vault, std::string_view key_id, std::string_view token);

}  // namespace firn::access
