#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/integrations/integration_jobs.h"

namespace firn::ingest {

struct Described {
  Integration integration;
  StringMap tags;
};

// Glue's integrations. Each operation takes its caller, and fails with kNoSuchObject for an integration that is not
// there. Thread-safe.
class Integrations {
 public:
  Integrations(const Context& context, IntegrationJobs& jobs) : context_(context), jobs_(jobs) {}

  // `request` is CreateIntegration's.
  Described Create(const access::Caller& caller, const Json& request, const StringMap& tags) const;
  // Fails with kPreconditionFailed once it is being deleted.
  Described Modify(const access::Caller& caller, const std::string& arn, const Json& request) const;
  // Its tables are released at once. It goes when the source has been tidied, or when it is deleted again after that
  // failed.
  Described Delete(const access::Caller& caller, const std::string& arn) const;
  // Those of the caller's account and region, or only one.
  std::vector<Described> Describe(const access::Caller& caller, std::string_view action,
                                  const std::optional<std::string>& arn) const;

 private:
  Described Find(const access::Caller& caller, std::string_view action, const std::string& arn) const;
  void Store(db::Transaction& txn, const access::Caller& caller, const Integration& integration) const;

  Context context_;
  IntegrationJobs& jobs_;
};

}  // namespace firn::ingest
