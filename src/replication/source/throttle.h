#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

#include "platform/base/clock.h"

namespace firn::replication {

// Holds all transfers together to a rate. Thread-safe.
class Throttle {
 public:
  // Zero is no limit.
  explicit Throttle(uint64_t bytes_per_second) : bytes_per_second_(static_cast<double>(bytes_per_second)) {}

  // Waits until those before have had their time. `goes_on` is called meanwhile, and may throw.
  void Admit(size_t bytes, const std::function<void()>& goes_on) {
    if (bytes_per_second_ == 0) return;
    const std::chrono::duration<double> cost(static_cast<double>(bytes) / bytes_per_second_);
    std::unique_lock lock(mutex_);
    const Time::time_point start = std::max(free_at_, Time::now());
    free_at_ = start + std::chrono::duration_cast<Time::duration>(cost);
    lock.unlock();
    while (Time::now() < start) {
      goes_on();
      std::this_thread::sleep_until(std::min(start, Time::now() + Millis(100)));
    }
  }

 private:
  using Time = std::chrono::steady_clock;

  const double bytes_per_second_;
  std::mutex mutex_;
  Time::time_point free_at_;
};

}  // namespace firn::replication
