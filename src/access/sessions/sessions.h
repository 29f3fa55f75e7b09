#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "access/authorizer.h"
#include "access/sessions/keyring.h"
#include "access/sessions/oidc/verifier.h"

namespace firn::access {

class WantedRole;

struct RoleRequest {
  std::string role_arn;
  std::string session_name;
  std::chrono::seconds duration = std::chrono::hours(1);
  std::optional<std::string> external_id;
  std::optional<std::string> policy;
  std::vector<std::string> policy_arns;
};

// STS's operations, each of which gives a temporary key. Thread-safe.
class Sessions {
 public:
  Sessions(db::Database& database, const Authorizer& authorizer, const Keyring& keyring, const Clock& clock)
      : database_(database), authorizer_(authorizer), keyring_(keyring), clock_(clock) {}

  Key AssumeRole(Caller caller, const RoleRequest& request) const;

  // `stranger` is from WebCaller.
  Key AssumeRoleWithWebIdentity(Caller stranger, const oidc::WebIdentity& identity, const RoleRequest& request) const;

  // The caller's own rights, for a while. As on AWS it needs no permission, but a lasting key.
  Key GetSessionToken(const Caller& caller, std::chrono::seconds duration) const;

 private:
  Key Open(const WantedRole& wanted, const RoleRequest& request, SessionTerms terms) const;

  db::Database& database_;
  const Authorizer& authorizer_;
  const Keyring& keyring_;
  const Clock& clock_;
};

// Names the holder of a web identity token in denials and logs. It is in no account, and has no rights.
Caller WebCaller(const oidc::WebIdentity& identity);

}  // namespace firn::access
