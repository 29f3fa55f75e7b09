#pragma once

#include <functional>
#include <stop_token>

#include "sql/engine/pool/pool.h"

namespace firn::sql {

// One job's use of a worker, which it takes when first needed. A worker that is left in the middle of a query, as on
// a cancellation or a time-out, is killed: that works whatever DuckDB is doing.
class Lease {
 public:
  Lease(Pool& pool, std::stop_token stop, Millis time_limit);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  const EngineOptions& options() const { return pool_.options(); }

  // Why the job may not go on. Thread-safe.
  std::optional<Failure> Interruption() const;
  void Check() const;

  // What is put in this folder goes when the lease ends.
  const File& inputs() { return TheWorker().inputs(); }

  // Gives the index that kIsLiveFunction takes for the first of these sets, which are in their portable form.
  size_t AddDeleted(const std::vector<std::shared_ptr<const std::string>>& sets);

  void Begin(const std::string& query);
  // The next message of the answer. A kError, or none at all, is thrown instead.
  Message Receive();

 private:
  Worker& TheWorker();
  [[noreturn]] void FailWithoutAnswer();

  Pool& pool_;
  const std::stop_token stop_;
  const Millis time_limit_;
  const Deadline deadline_;
  std::vector<std::shared_ptr<const std::string>> deleted_;
  std::unique_ptr<Worker> worker_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  bool ready_ = true;  // Whether the worker can take a query.
};

}  // namespace firn::sql
