#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "access/caller.h"
#include "platform/aws/sigv4.h"

namespace firn::access {

class Keyring;

inline constexpr std::string_view kFirstAccount = "123456789012";
inline constexpr std::chrono::seconds kTokenLifetime = std::chrono::hours(12);

// Who a request says that it is from, and the means to prove it.
struct Claimant {
  aws::Verifier verifier;
  Caller unproven;
};

struct BearerToken {
  std::string text;
  std::chrono::seconds lifetime;
};

// Turns keys, signatures and bearer tokens into callers. Thread-safe.
class Authenticator {
 public:
  Authenticator(const Keyring& keyring, const Clock& clock) : keyring_(keyring), clock_(clock) {}

  const Keyring& keyring() const { return keyring_; }

  // Checks the key and the time, which is all that can be done before a body is read.
  Claimant BeginVerifying(aws::Signature signature) const;
  Caller FromSignature(const Claimant& claimant, const http::Request& request, std::string_view payload_hash) const;

  // Both fail with kBadToken. A temporary key's secret is given as SECRET:SESSION_TOKEN.
  Caller FromSecret(const aws::Credentials& claimed) const;
  Caller FromToken(std::string_view token) const;

  // A token is signed with its key's secret, so it needs no storage, outlives a restart and dies with the key.
  BearerToken IssueToken(const Caller& caller) const;

 private:
  const Keyring& keyring_;
  const Clock& clock_;
};

}  // namespace firn::access
