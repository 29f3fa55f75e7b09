#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "access/caller.h"
#include "platform/aws/sigv4.h"

namespace firn::access {

inline constexpr std::string_view kFirstAccount = "123456789012";
inline constexpr std::chrono::seconds kTokenLifetime = std::chrono::hours(12);

// Turns keys, signatures and bearer tokens into callers. Thread-safe.
class Authenticator {
 public:
  Authenticator(aws::Credentials root, const Clock& clock) : root_(std::move(root)), clock_(clock) {}

  // Checks the key and the time, which is all that can be done before a body is read.
  aws::Verifier BeginVerifying(aws::Signature signature) const;
  Caller FromSignature(const aws::Verifier& verifier, const http::Request& request,
                       std::string_view payload_hash) const;

  // Both fail with kBadToken.
  Caller FromSecret(const aws::Credentials& claimed) const;
  Caller FromToken(std::string_view token) const;

  // A token is signed with its key's secret, so it needs no storage, outlives a restart and dies with the key.
  std::string IssueToken(const Caller& caller) const;

 private:
  Caller Root() const;
  std::string SealToken(std::string_view claims) const;

  aws::Credentials root_;
  const Clock& clock_;
};

}  // namespace firn::access
