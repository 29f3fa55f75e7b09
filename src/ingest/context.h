#pragma once

#include <string>

#include "access/vault.h"
#include "catalog/catalog.h"
#include "ingest/meters.h"
#include "ingest/options.h"

namespace firn::ingest {

// The world that ingestion works in.
struct Context {
  catalog::Catalog& catalog;
  const access::Vault& vault;
  const Options& options;
  Meters& meters;

  db::Database& database() const { return catalog.context.database; }
  Instant Now() const { return catalog.context.clock.Now(); }
  void Check(const access::Caller& caller, std::string_view action, const std::string& arn) const {
    catalog.context.authorizer.Check(caller, action, {arn, caller.account});
  }
};

// What the ARNs of the caller's things in a service begin with, such as "arn:aws:glue:REGION:ACCOUNT:".
inline std::string ScopeOf(const access::Caller& caller, std::string_view service) {
  return fmt::format("arn:aws:{}:{}:{}:", service, caller.region.value(), caller.account);
}

}  // namespace firn::ingest
