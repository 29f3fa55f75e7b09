#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "access/authenticator.h"
#include "access/authorizer.h"

namespace firn::access {

struct Key {
  std::string secret;
  Caller holder;
};

// Knows every key that is in force. Thread-safe.
class Keyring {
 public:
  Keyring(aws::Credentials root, const Clock& /*clock*/) : root_(std::move(root)) {}

  std::optional<Key> Find(std::string_view id) const {
    if (id != root_.access_key_id) return std::nullopt;
    const std::string account(kFirstAccount);
    return Key{root_.secret, {.account = account, .arn = RootArn(account), .access_key_id = root_.access_key_id}};
  }

 private:
  aws::Credentials root_;
};

}  // namespace firn::access
