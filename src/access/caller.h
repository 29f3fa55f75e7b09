#pragma once

#include <optional>
#include <string>

namespace firn::access {

// Ties the retries of one request together, so that it takes effect once.
struct RetryKey {
  std::string key;
  std::string request_hash;
};

// Who asks for an operation, proven.
struct Caller {
  std::string account;
  std::string arn;
  std::string access_key_id;
  std::optional<std::string> region;  // From the signature; a bearer token has none.
  std::optional<RetryKey> retry_key;
};

}  // namespace firn::access
