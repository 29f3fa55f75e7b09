#include "catalog/metadata/write_behind.h"

#include "platform/base/log.h"

namespace firn::catalog {
namespace {

// The work is mostly waiting for syncs, which the file system merges when they come together.
constexpr int kWorkers = 4;
// A turn is kept short, so that one table's backlog does not delay another's current version.
constexpr size_t kBacklogPerTurn = 16;
constexpr Millis kDelayAfterFailure{5000};

// While commits come faster than files could follow, most versions leave the metadata log unread. One a turn is
// enough to keep the journal short.
size_t BacklogLimit(size_t recent_changes) { return recent_changes > kBacklogPerTurn ? 1 : kBacklogPerTurn; }

}  // namespace

WriteBehind::WriteBehind(db::Database& database, StoreWriter& writer, Millis delay)
    : database_(database), writer_(writer), delay_(delay) {
  Resume();
  for (int i = 0; i < kWorkers; ++i) workers_.emplace_back([this] { Work(); });
}

WriteBehind::~WriteBehind() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void WriteBehind::Notify(const TableId& table) {
  const std::scoped_lock lock(mutex_);
  Schedule(table, delay_);
  ++changes_[table];
}

void WriteBehind::Resume() {
  const std::vector<TableId> tables = database_.Read(journal::TablesAheadOfStore);
  const std::scoped_lock lock(mutex_);
  for (const TableId& table : tables) Schedule(table, delay_);
}

bool WriteBehind::Flush() {
  bool all_written = true;
  for (const TableId& table : database_.Read(journal::TablesAheadOfStore)) {
    if (CatchUp(table, SIZE_MAX)) all_written = false;
  }
  return all_written;
}

size_t WriteBehind::tables_waiting() const {
  const std::scoped_lock lock(mutex_);
  return due_.size();
}

void WriteBehind::Schedule(const TableId& table, Millis delay) {
  if (!changes_.try_emplace(table).second) return;
  due_.emplace(std::chrono::steady_clock::now() + delay, table);
  changed_.notify_all();
}

void WriteBehind::Work() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    if (due_.empty()) {
      changed_.wait(lock);
    } else if (const Time next = due_.begin()->first; next > std::chrono::steady_clock::now()) {
      changed_.wait_until(lock, next);
    } else {
      const TableId table = due_.extract(due_.begin()).mapped();
      const size_t recent_changes = changes_.extract(table).mapped();
      lock.unlock();
      const std::optional<Millis> again = CatchUp(table, BacklogLimit(recent_changes));
      lock.lock();
      if (again) Schedule(table, recent_changes > 0 ? std::max(*again, delay_) : *again);
    }
  }
}

std::optional<Millis> WriteBehind::CatchUp(const TableId& table, size_t backlog_limit) {
  try {
    return writer_.CatchUp(table, backlog_limit) ? std::nullopt : std::optional(Millis(0));
  } catch (const std::exception& error) {
    Log(LogLevel::kError, "cannot write a table's metadata files; its commits are safe in the database")
        .With("table", table)
        .With("error", error.what());
    return kDelayAfterFailure;
  }
}

}  // namespace firn::catalog
