#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "replication/source/round.h"

namespace firn::replication {

// Runs the jobs of all links to one server, which may be this one, and records their troubles. Thread-safe.
class Sender {
 public:
  Sender(catalog::Catalog& catalog, const std::string& job_kind, Route route, size_t workers);

  jobs::Runner& runner() { return runner_; }

 private:
  std::optional<Instant> Run(const jobs::Attempt& attempt);
  std::optional<Instant> RecordFailure(const jobs::Attempt& attempt, const Error& error) const;
  Recollection Recall(const std::string& link);
  void Remember(const std::string& link, Recollection recollection);

  catalog::Catalog& catalog_;
  const Route route_;
  std::mutex mutex_;
  std::list<std::pair<std::string, Recollection>> recent_;  // The latest first.
  jobs::Runner runner_;
};

}  // namespace firn::replication
