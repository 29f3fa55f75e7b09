#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct evp_pkey_st;  // NOLINT(readability-identifier-naming)

namespace firn::access::oidc {

// A provider's public keys for RS256 and ES256. Immutable, and cheap to copy.
class KeySet {
 public:
  // Reads a JSON Web Key Set, and passes over keys of other kinds or uses. Fails with kInvalid if none is left.
  static KeySet Parse(std::string_view text);

  // Whether a key of that id made the signature. Without an id, any key may have.
  bool Verifies(std::string_view algorithm, std::string_view key_id, std::string_view message,
                std::string_view signature) const;

 private:
  struct PublicKey {
    std::string id;
    std::string_view algorithm;
    std::shared_ptr<evp_pkey_st> key;
  };

  std::vector<PublicKey> keys_;
};

}  // namespace firn::access::oidc
