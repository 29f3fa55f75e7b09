#pragma once

#include <deque>
#include <functional>
#include <future>

namespace firn::iceberg {

// Runs jobs on several threads at once, and lets them hand in their results in the order in which they were given.
class Relay {
 public:
  // A job calls its argument before it hands anything in. That returns once all earlier jobs have ended.
  using AwaitTurn = std::function<void()>;
  using Job = std::function<void(const AwaitTurn&)>;

  explicit Relay(size_t width) : width_(width) {}
  // Waits for the jobs that are running.
  ~Relay();

  // Waits while that many are running. This and Finish throw the failure of an earlier job.
  void Start(Job job);
  void Finish();

 private:
  size_t width_;
  std::deque<std::shared_future<void>> running_;
};

}  // namespace firn::iceberg
