#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "sql/executions/task.h"

namespace firn::sql {

// Performs tasks in order, on threads that start when they are first needed. Thread-safe.
class TaskQueue {
 public:
  // `perform` must not throw.
  TaskQueue(size_t concurrency, size_t length, std::function<void(Task&)> perform)
      : concurrency_(concurrency), length_(length), perform_(std::move(perform)) {}
  ~TaskQueue() { Drain({}); }

  // Fails with kBusy if there is no room, or after Drain. Otherwise it calls `admit`, holding a place but no lock, and
  // takes the task if that returns true.
  void Submit(const std::shared_ptr<Task>& task, const std::function<bool()>& admit);

  // A waiting task ends at once, and a running one soon. False if it has no such task.
  bool Cancel(const std::string& id);

  // Returns when all tasks have ended. Those that outlast the patience are stopped.
  void Drain(Millis patience);

  size_t waiting() const;
  size_t running() const;

 private:
  void Work(const std::stop_token& stop);
  void Release(const std::string& id);

  const size_t concurrency_;
  const size_t length_;
  const std::function<void(Task&)> perform_;

  mutable std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::condition_variable emptied_;
  std::map<std::string, std::shared_ptr<Task>> tasks_;  // All that hold a place, by id.
  std::deque<std::shared_ptr<Task>> waiting_;
  size_t running_ = 0;
  bool draining_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace firn::sql
