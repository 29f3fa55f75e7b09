#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "ingest/integrations/source.h"

namespace firn::ingest {

// Runs each integration as a job, which holds a worker while it follows its source. Thread-safe.
class IntegrationJobs {
 public:
  explicit IntegrationJobs(const Context& context);

  const SourceKind& SourceOf(const Integration& integration) const {
    return integration.FromDynamoDb() ? *dynamodb_ : *postgres_;
  }

  void Wake(db::Transaction& txn, const std::string& arn) const;
  jobs::Runner& runner() { return runner_; }

  // Its rows go, and nothing at the source.
  static void Erase(db::Transaction& txn, const std::string& arn);

 private:
  void Resume() const;
  std::optional<Instant> Run(const jobs::Attempt& attempt);
  std::optional<Instant> Sync(const jobs::Attempt& attempt, const Integration& integration) const;
  std::optional<Instant> Recover(const jobs::Attempt& attempt, const Integration& integration, const Error& error,
                                 Instant began_at);

  const Context context_;
  const std::unique_ptr<SourceKind> dynamodb_;
  const std::unique_ptr<SourceKind> postgres_;
  std::mutex mutex_;
  std::map<std::string, int> quick_failures_;  // In a row, by ARN.
  jobs::Runner runner_;
};

}  // namespace firn::ingest
