#pragma once

#include <mutex>
#include <string>

#include "access/authenticator.h"
#include "access/vault.h"
#include "platform/db/database.h"

namespace firn::access {

// Browsers' sessions. One stands for the key that began it, on any node, and dies with that key. Thread-safe.
class ConsoleSessions {
 public:
  static constexpr Millis kLinkLifetime = std::chrono::minutes(15);
  static constexpr int kMaxForOneKey = 100;  // The oldest make room.

  struct Session {
    std::string secret;  // For the cookie.
    Caller caller;
    Instant expires_at;
  };

  ConsoleSessions(db::Database& database, const Authenticator& authenticator, const Vault& vault, const Clock& clock,
                  std::chrono::seconds lifetime)
      : database_(database), authenticator_(authenticator), vault_(vault), clock_(clock), lifetime_(lifetime) {}

  // A secret that this process takes once in place of the caller's key.
  std::string MakeLink(const Caller& caller);
  // Fails with kBadToken.
  Caller RedeemLink(std::string_view secret);

  Session Begin(const Caller& caller) const;
  // Fails with kBadToken.
  Session Find(std::string_view secret) const;
  void End(std::string_view secret) const;

 private:
  db::Database& database_;
  const Authenticator& authenticator_;
  const Vault& vault_;
  const Clock& clock_;
  const std::chrono::seconds lifetime_;
  std::mutex mutex_;
  std::optional<Session> link_;
};

}  // namespace firn::access
