#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "access/caller.h"
#include "access/sessions/oidc/provider.h"

namespace firn::access::oidc {

// What a proven token says.
struct WebIdentity {
  std::string issuer;
  std::string provider;  // Its name.
  std::string subject;
  std::string audience;  // The first of the token's that is configured.
  Facts claims;          // As condition keys, such as "PROVIDER:sub".
  std::vector<std::string> groups;
};

// Checks JSON Web Tokens against the configured providers. Thread-safe.
class Verifier {
 public:
  Verifier(const std::vector<Settings>& providers, const Clock& clock);

  // Fails with kBadToken or kExpiredToken, or as Provider::Verifies does.
  WebIdentity Verify(std::string_view token);

 private:
  WebIdentity Read(std::string_view token);

  std::deque<Provider> providers_;
  const Clock& clock_;
};

}  // namespace firn::access::oidc
