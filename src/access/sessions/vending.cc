#include "access/sessions/vending.h"

#include <algorithm>

namespace firn::access {

Key Vend(const Keyring& keyring, const Caller& caller, const std::string& warehouse, Instant now,
         std::chrono::seconds lifetime) {
  FIRN_CHECK(caller.identity && !caller.identity->warehouse);
  Identity identity = *caller.identity;
  identity.warehouse = warehouse;
  if (identity.session) {
    // Its time of issue stays, so that a policy which revokes older sessions catches this key too.
    identity.session->expires_at = std::min(identity.session->expires_at, now + lifetime);
  } else {
    identity.session = {.issued_at = now, .expires_at = now + lifetime, .origin_key_id = caller.access_key_id};
  }
  return keyring.Issue(identity);
}

}  // namespace firn::access
