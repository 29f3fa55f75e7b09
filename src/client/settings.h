#pragma once

#include <string>

#include "platform/aws/signer.h"
#include "platform/base/text.h"

namespace firn::client {

// Where a server is, and who calls it.
struct Settings {
  std::string endpoint;
  std::string ca_bundle;
  aws::Signer signer;
};

// From AWS's variables and, for what they leave open, the profile in AWS's shared files. Nothing has a default: what is
// missing fails with kInvalid and says how to set it.
Settings ReadSettings(const StringMap& environment);

// For another S3 server to read from. Its key is in the FIRN_SOURCE_ variables, so that Firn's own is never sent there.
Settings ReadSourceSettings(const std::string& endpoint, const StringMap& environment);

}  // namespace firn::client
