#include "platform/jobs/chore.h"

#include "platform/base/log.h"

namespace firn::jobs {

Chore::Chore(std::string failure_message, std::optional<Millis> interval, Work work)
    : failure_message_(std::move(failure_message)),
      interval_(interval),
      work_(std::move(work)),
      thread_([this](const std::stop_token& stop) { Run(stop); }) {}

void Chore::Poke() {
  const std::scoped_lock lock(mutex_);
  poked_ = true;
  changed_.notify_one();
}

void Chore::Run(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    const auto poked = [&] { return poked_; };
    if (interval_) {
      changed_.wait_for(lock, stop, *interval_, poked);
    } else {
      changed_.wait(lock, stop, poked);
    }
    if (stop.stop_requested()) return;
    poked_ = false;
    lock.unlock();
    try {
      work_(stop);
    } catch (const std::exception& error) {
      Log(LogLevel::kWarning, failure_message_).With("error", error.what());
    }
  }
}

}  // namespace firn::jobs
