#pragma once

#include <string>
#include <string_view>

#include "platform/aws/sigv4.h"

namespace firn::aws {

// Who signs, and for which region.
struct Signer {
  Credentials credentials;
  std::string session_token;  // Empty for a lasting key.
  std::string region;

  // Signs all the request's headers, which must include "host", and adds those of the signature.
  void Sign(http::Request& request, std::string_view service, std::string_view payload_hash, Instant now) const;
};

}  // namespace firn::aws
