#pragma once

#include "access/policy/policy_cache.h"
#include "access/policy/request_keys.h"

namespace firn::access {

// A fact of a resource that is an object or a set of objects: what their s3:// addresses start with. Vended keys reach
// nothing without it. No policy can ask for it.
inline constexpr std::string_view kLocationFact = "firn:location";

// Decides by the policies in the database, as they are when a request arrives.
class PolicyAuthorizer final : public Authorizer {
 public:
  PolicyAuthorizer(db::Database& database, const Clock& clock, policy::TagReader read_tags)
      : database_(database), clock_(clock), read_tags_(read_tags), cache_(database) {}

  Verdict Decide(const Caller& caller, std::string_view action, const Resource& resource) const override;

 private:
  int64_t RevisionFor(const Caller& caller) const;

  db::Database& database_;
  const Clock& clock_;
  policy::TagReader read_tags_;
  mutable policy::PolicyCache cache_;
};

}  // namespace firn::access
