#include "sql/executions/queue.h"

#include <algorithm>

#include "platform/base/error.h"

namespace firn::sql {

void TaskQueue::Submit(const std::shared_ptr<Task>& task, const std::function<bool()>& admit) {
  const std::string id = task->execution.id;
  std::unique_lock lock(mutex_);
  if (draining_) Fail(Code::kBusy, "the server is shutting down");
  if (tasks_.size() >= concurrency_ + length_) {
    Fail(Code::kBusy, "{} queries are running and {} are waiting, which are the limits", concurrency_, length_);
  }
  if (threads_.size() < concurrency_ && threads_.size() <= tasks_.size()) {
    threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }
  tasks_[id] = task;
  lock.unlock();
  try {
    if (!admit()) {
      Release(id);
      return;
    }
  } catch (...) {
    Release(id);
    throw;
  }
  lock.lock();
  waiting_.push_back(task);
  arrived_.notify_one();
}

void TaskQueue::Release(const std::string& id) {
  const std::scoped_lock lock(mutex_);
  tasks_.erase(id);
  if (tasks_.empty()) emptied_.notify_all();
}

void TaskQueue::Work(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!arrived_.wait(lock, stop, [&] { return !waiting_.empty(); })) return;
    const std::shared_ptr<Task> task = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    lock.unlock();
    perform_(*task);
    Release(task->execution.id);
    lock.lock();
    --running_;
  }
}

bool TaskQueue::Cancel(const std::string& id) {
  std::unique_lock lock(mutex_);
  const auto found = tasks_.find(id);
  if (found == tasks_.end()) return false;
  const std::shared_ptr<Task> task = found->second;
  const bool was_waiting = std::erase(waiting_, task) > 0;
  lock.unlock();
  task->cancelled = true;
  task->stop.request_stop();
  if (!was_waiting) return true;
  perform_(*task);
  Release(id);
  return true;
}

void TaskQueue::Drain(Millis patience) {
  std::unique_lock lock(mutex_);
  draining_ = true;
  const auto empty = [&] { return tasks_.empty(); };
  if (emptied_.wait_for(lock, patience, empty)) return;
  for (const auto& [id, task] : tasks_) task->stop.request_stop();
  emptied_.wait(lock, empty);
}

size_t TaskQueue::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

size_t TaskQueue::running() const {
  const std::scoped_lock lock(mutex_);
  return running_;
}

}  // namespace firn::sql
