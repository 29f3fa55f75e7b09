#include "platform/jobs/runner.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "platform/base/error.h"
#include "platform/base/log.h"

namespace firn::jobs {
namespace {

constexpr Millis kLookEvery{1000};
constexpr Millis kLookAmongNodesEvery{250};  // Other nodes cannot poke it.
constexpr int kNiceness = 10;

void Warn(std::string_view message, const std::exception& error) {
  Log(LogLevel::kWarning, message).With("error", error.what());
}

}  // namespace

void Attempt::CheckGoesOn() const {
  if (stopping) Fail(Code::kBusy, "the {} job was stopped", lease.job.kind);
}

Runner::Runner(db::Database& database, const Clock& clock, std::map<std::string, Handler> handlers, size_t workers)
    : database_(database), clock_(clock), handlers_(std::move(handlers)) {
  for (size_t i = 0; i < workers; ++i) threads_.emplace_back([this] { Work(); });
  if (workers > 0) threads_.emplace_back([this] { RenewLeases(); });
}

void Runner::Stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    for (Attempt& attempt : attempts_) attempt.stopping = true;
  }
  changed_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
}

bool Runner::RunOne() {
  const std::optional<Lease> lease = ClaimNext();
  if (lease) Run(*lease);
  return lease.has_value();
}

void Runner::Poke() {
  const std::scoped_lock lock(mutex_);
  poked_ = true;
  changed_.notify_all();
}

std::optional<Lease> Runner::ClaimNext() {
  if (database_.Read([&](db::Transaction& txn) { return ClockWasSetBack(txn, clock_.Now()); })) {
    database_.Write([&](db::Transaction& txn) { FollowClock(txn, clock_.Now()); });
  }
  const Instant now = clock_.Now();
  const auto find = [&](db::Transaction& txn) {
    std::optional<Ready> oldest;
    for (const auto& [kind, handler] : handlers_) {
      std::optional<Ready> ready = FindReady(txn, kind, now);
      if (ready && (!oldest || ready->since < oldest->since)) oldest = std::move(ready);
    }
    return oldest;
  };
  while (const std::optional<Ready> ready = database_.Read(find)) {
    auto lease = database_.Write(
        [&](db::Transaction& txn) { return Claim(txn, ready->job, now, now + lease_, database_.membership().node); });
    if (lease) return lease;
  }
  return std::nullopt;
}

void Runner::Run(const Lease& lease) {
  std::unique_lock lock(mutex_);
  const auto attempt = attempts_.emplace(attempts_.end(), lease, stopping_);
  lock.unlock();

  Instant latest = clock_.Now();
  std::optional<Instant> again_at;
  bool failed = false;
  try {
    attempt->CheckGoesOn();
    again_at = handlers_.at(lease.job.kind)(*attempt);
  } catch (const std::exception& error) {
    again_at = clock_.Now();
    failed = !attempt->stopping;
    if (failed) {
      Log line(LogLevel::kWarning, "job failed");
      line.With("kind", lease.job.kind).With("subject", lease.job.subject).With("error", error.what());
    }
  }
  latest = std::max(latest, clock_.Now());
  lock.lock();
  attempts_.erase(attempt);
  lock.unlock();
  const auto end = [&](db::Transaction& txn) {
    const Instant now = clock_.Now();
    NoteTime(txn, now);
    // The handler may have read a clock that has since been set back, and FollowClock moves only what is stored.
    if (again_at && now < latest) again_at = now;
    failed ? BackOff(txn, lease, now) : Finish(txn, lease, again_at);
  };
  // Giving up would hold up the subject until the lease ends, even if the disk has room again in a moment.
  for (Millis waited{0};; waited += kLookEvery) {
    try {
      database_.Write(end);
      break;
    } catch (const Error&) {
      lock.lock();
      if (waited >= lease_ || changed_.wait_for(lock, kLookEvery, [&] { return stopping_; })) throw;
      lock.unlock();
    }
  }
  Poke();  // Another job may have been waiting for this subject.
}

std::optional<Lease> Runner::AwaitJob() {
  const std::scoped_lock turn(looking_);
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    poked_ = false;
    lock.unlock();
    try {
      if (std::optional<Lease> lease = ClaimNext()) return lease;
    } catch (const std::exception& error) {
      Warn("cannot take a job", error);
    }
    lock.lock();
    changed_.wait_for(lock, database_.membership().shared() ? kLookAmongNodesEvery : kLookEvery,
                      [&] { return poked_ || stopping_; });
  }
  return std::nullopt;
}

void Runner::Work() {
  // Requests come first. On Linux this is the thread's own setting, and threads that it starts inherit it.
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kNiceness);
  while (const std::optional<Lease> lease = AwaitJob()) {
    try {
      Run(*lease);
    } catch (const std::exception& error) {
      Warn("cannot end a job, which will run again when its lease ends", error);
    }
  }
}

void Runner::RenewLeases() {
  std::unique_lock lock(mutex_);
  while (!changed_.wait_for(lock, lease_ / 6, [&] { return stopping_; })) {
    for (Attempt& attempt : attempts_) {
      try {
        const bool holds = database_.Write([&](db::Transaction& txn) {
          NoteTime(txn, clock_.Now());
          return Renew(txn, attempt.lease, clock_.Now() + lease_);
        });
        if (!holds) attempt.stopping = true;
      } catch (const std::exception& error) {
        Warn("cannot renew a job's lease", error);
      }
    }
  }
}

}  // namespace firn::jobs
