#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/iam/account_rows.h"
#include "access/iam/directory.h"
#include "platform/aws/sigv4.h"

// What the operator does with accounts. Only the server's root key may, and no policy can pass that on.
namespace firn::access::iam {

struct RootKey {
  Account account;
  aws::Credentials key;
};

// Without an id it gets a random one.
RootKey CreateAccount(const Directory& directory, const Caller& caller, const std::string& name,
                      const std::optional<std::string>& id);

std::vector<Account> ListAccounts(const Directory& directory, const Caller& caller);

// Replaces all keys of an account's root by a new one.
RootKey ResetAccountKey(const Directory& directory, const Caller& caller, std::string_view name_or_id);

// Fails with kInvalid for the first account's root, whose one key is in the server's settings.
void CheckKeysAreStored(std::string_view owner_id);

}  // namespace firn::access::iam
