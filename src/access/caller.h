#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace firn::access {

struct Identity;
class Trail;

// What policies' conditions can ask about, by AWS's names for the keys, such as "s3tables:namespace".
using Facts = std::map<std::string, std::vector<std::string>, std::less<>>;

// Ties the retries of one request together, so that it takes effect once.
struct RetryKey {
  std::string key;
  std::string request_hash;
};

// Where a request came from.
struct Origin {
  std::string request_id;
  std::string address;  // Without the port.
  std::string user_agent;
  bool secure = false;
};

// Who asks for an operation, proven. It holds no rights: those are looked up at each check.
struct Caller {
  std::string account;
  std::string arn;
  std::string access_key_id;
  std::optional<std::string> region;  // From the signature; a bearer token has none.
  std::optional<RetryKey> retry_key;
  std::shared_ptr<const Identity> identity;  // May be null for an account's root.
  std::shared_ptr<const Origin> origin;      // Null in the server's own work.
  std::shared_ptr<Trail> trail;              // Where checks are noted for the audit log, if anywhere.
  Facts facts;                               // Of what the request asks for, such as the tags that it sets.
};

}  // namespace firn::access
