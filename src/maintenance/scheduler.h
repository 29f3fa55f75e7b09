#pragma once

#include "maintenance/steps.h"
#include "platform/jobs/runner.h"

namespace firn::maintenance {

// Decides when each step runs, and records how it went. A commit wakes one job, the review, which wakes the steps
// that are enabled. A step that has nothing more to do leaves the queue, so an idle table costs nothing.
class Scheduler {
 public:
  // Before the catalog is in use.
  Scheduler(catalog::Catalog& catalog, const Options& options);

  // For after a change of settings, which may have mended a failure.
  static void RunSoon(db::Transaction& txn, Step step, const catalog::TableId& table, Instant now);
  // Queues a request that has been authorised.
  void Submit(const Request& request);

  const Options& options() const { return options_; }
  jobs::Runner& runner() { return runner_; }

 private:
  struct Found {
    catalog::TableRecord table;
    Configuration configuration;
  };

  std::map<std::string, jobs::Handler> Handlers();
  std::optional<Found> Find(const catalog::TableId& id) const;
  void Review(const jobs::Attempt& attempt) const;
  std::optional<Instant> RunUnasked(Step step, const jobs::Attempt& attempt) const;
  void Serve(Request request, const jobs::Attempt& attempt) const;
  Run RunStep(Step step, const Found& found, const jobs::Attempt& attempt, const std::optional<Wishes>& wishes,
              const iceberg::ProgressReport& report) const;

  catalog::Catalog& catalog_;
  db::Database& database_;
  const Clock& clock_;
  const Options options_;
  jobs::Runner runner_;
};

}  // namespace firn::maintenance
