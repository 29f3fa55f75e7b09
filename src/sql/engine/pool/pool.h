#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "platform/jobs/chore.h"
#include "sql/engine/pool/worker.h"

namespace firn::sql {

// The workers that no job has. Thread-safe.
class Pool {
 public:
  explicit Pool(EngineOptions options);

  const EngineOptions& options() const { return options_; }

  // The one that was last used, whose caches are the warmest, or else a new one.
  std::unique_ptr<Worker> Take();
  void GiveBack(std::unique_ptr<Worker> worker);

 private:
  std::unique_ptr<Worker> TakeIdle();
  void Retire();

  const EngineOptions options_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Worker>> idle_;  // In the order of their return.
  jobs::Chore retiring_;
};

}  // namespace firn::sql
