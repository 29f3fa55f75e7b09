#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/jobs/queue.h"

namespace firn::jobs {

// One run of a job.
struct Attempt {
  Lease lease;
  std::atomic<bool> stopping = false;  // Its lease is lost, or the server is stopping.

  // Fails with kBusy once it is stopping.
  void CheckGoesOn() const;
};

// Must be safe to repeat. Returns when it wants to run again. If it throws, it is run again after a pause.
using Handler = std::function<std::optional<Instant>(const Attempt&)>;

// Runs jobs on threads of low priority, and renews their leases. Thread-safe.
class Runner {
 public:
  // It takes only jobs of the kinds that it has handlers for. Without workers, nothing runs but by RunOne.
  Runner(db::Database& database, const Clock& clock, std::map<std::string, Handler> handlers, size_t workers);
  ~Runner() { Stop(); }

  // For good. The jobs under way stay queued.
  void Stop();

  // Runs a job that is ready, on this thread. False if there is none.
  bool RunOne();
  // A job has become ready. Otherwise it is noticed within a second.
  void Poke();

 private:
  std::optional<Lease> ClaimNext();
  void Run(const Lease& lease);
  std::optional<Lease> AwaitJob();
  void Work();
  void RenewLeases();

  db::Database& database_;
  const Clock& clock_;
  const Millis lease_ = database_.membership().lease;
  const std::map<std::string, Handler> handlers_;

  std::mutex looking_;  // Only one idle worker asks the database.
  std::mutex mutex_;
  std::condition_variable changed_;
  bool poked_ = false;
  bool stopping_ = false;
  std::list<Attempt> attempts_;
  std::vector<std::thread> threads_;
};

}  // namespace firn::jobs
