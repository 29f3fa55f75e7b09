#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "platform/base/clock.h"
#include "platform/base/metrics.h"

namespace firn::ingest {

// The figures of one integration or stream, since the start. Thread-safe.
struct Meter {
  std::atomic<int64_t> rows = 0;
  std::atomic<int64_t> set_aside = 0;
  std::atomic<int64_t> failures = 0;
  std::atomic<int64_t> behind_since_ms = 0;  // Zero while nothing is known to wait.

  // Unless something older waits already.
  void NoteWaiting(Instant since) {
    int64_t none = 0;
    behind_since_ms.compare_exchange_strong(none, EpochMillis(since));
  }
};

// By ARN. Thread-safe.
class Meters {
 public:
  std::shared_ptr<Meter> Of(const std::string& arn);
  void Forget(const std::string& arn);
  int64_t BehindSinceMs(const std::string& arn) const;
  std::vector<Metrics::Family> Scrape(Instant now) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Meter>> meters_;
};

}  // namespace firn::ingest
