#include "sql/engine/pool/pool.h"

namespace firn::sql {

Pool::Pool(EngineOptions options)
    : options_(std::move(options)),
      retiring_("cannot end idle workers", std::chrono::minutes(1), [this](const std::stop_token&) { Retire(); }) {
  RemoveWorkerFolders(options_.scratch);
}

std::unique_ptr<Worker> Pool::Take() {
  while (std::unique_ptr<Worker> worker = TakeIdle()) {
    if (!worker->IsTooOld() && !worker->channel().ClosesWithin(Millis(0))) return worker;
  }
  return std::make_unique<Worker>(options_);
}

std::unique_ptr<Worker> Pool::TakeIdle() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void Pool::GiveBack(std::unique_ptr<Worker> worker) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}

void Pool::Retire() {
  std::vector<std::unique_ptr<Worker>> retired;  // They end after the lock is let go.
  const std::scoped_lock lock(mutex_);
  for (std::unique_ptr<Worker>& worker : idle_) {
    if (worker->IsTooOld()) retired.push_back(std::move(worker));
  }
  std::erase(idle_, nullptr);
}

}  // namespace firn::sql
