#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "platform/base/clock.h"

namespace firn::jobs {

// Does a piece of work on a thread of its own, when poked and at an interval. A failure is logged. Thread-safe.
class Chore {
 public:
  using Work = std::function<void(const std::stop_token&)>;

  Chore(std::string failure_message, std::optional<Millis> interval, Work work);

  void Poke();

 private:
  void Run(const std::stop_token& stop);

  const std::string failure_message_;
  const std::optional<Millis> interval_;
  const Work work_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool poked_ = false;
  std::jthread thread_;
};

}  // namespace firn::jobs
