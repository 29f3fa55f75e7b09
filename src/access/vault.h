#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace firn::access {

// Keeps secrets under the master key, which is never in the database. Thread-safe.
//
// A purpose, such as "session token", keeps uses apart: what is made for one is worthless for another. All values are
// raw bytes.
class Vault {
 public:
  static constexpr size_t kKeyBytes = 32;

  explicit Vault(std::string master_key);

  // Encrypts and authenticates with AES-256-GCM. Each result has a key of its own, so there is no limit on their
  // number.
  std::string Seal(std::string_view purpose, std::string_view plain) const;
  // Nothing if it was altered, or sealed under another key or for another purpose.
  std::optional<std::string> Open(std::string_view purpose, std::string_view sealed) const;

  // 32 secret bytes, the same for the same arguments.
  std::string Derive(std::string_view purpose, std::string_view subject) const;

 private:
  std::string master_key_;
};

}  // namespace firn::access
