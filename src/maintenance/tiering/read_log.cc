#include "maintenance/tiering/read_log.h"

#include <ranges>

#include "maintenance/run.h"
#include "platform/jobs/queue.h"

namespace firn::maintenance {
namespace {

// Commits wait behind a transaction, so each is kept short.
constexpr size_t kRowsPerTransaction = 1000;

}  // namespace

bool ReadLog::Note(const catalog::TableId& table, const std::string& key) {
  const Instant now = context_.clock.Now();
  std::pair file(table, key);
  const std::scoped_lock lock(mutex_);
  if (pending_.size() < kMaxPending || pending_.contains(file)) pending_.insert_or_assign(std::move(file), now);
  return pending_.size() == kMaxPending / 4;
}

void ReadLog::Flush() {
  const std::scoped_lock flushing(flushing_);
  for (Reads batch = BatchAfter({}); !batch.empty(); batch = BatchAfter(batch.rbegin()->first)) {
    context_.database.Write([&](db::Transaction& txn) { Store(txn, batch); });
    const std::scoped_lock lock(mutex_);
    for (const auto& [file, at] : batch) {
      if (pending_.at(file) == at) pending_.erase(file);
    }
  }
}

ReadLog::Reads ReadLog::BatchAfter(const Reads::key_type& file) {
  const std::scoped_lock lock(mutex_);
  Reads batch;
  for (auto next = pending_.upper_bound(file); next != pending_.end() && batch.size() < kRowsPerTransaction; ++next) {
    batch.insert(batch.end(), *next);
  }
  return batch;
}

void ReadLog::Store(db::Transaction& txn, const Reads& reads) const {
  std::optional<catalog::TableId> previous;
  bool exists = false;
  for (const auto& [file, at] : reads) {
    const auto& [table, key] = file;
    if (std::exchange(previous, table) != table) {
      exists = txn.QueryOne("SELECT 1 FROM tables WHERE id = $1", {table}).has_value();
      if (exists) jobs::Wake(txn, {std::string(NameOf(Step::kTiering)), table.value}, at + std::chrono::days(1));
    }
    if (!exists) continue;
    txn.Execute("INSERT INTO file_reads VALUES ($1, $2, $3) ON CONFLICT (table_id, key) DO UPDATE SET read_at = $3",
                {table, key, at});
  }
}

ReadLog::Times ReadLog::Stored(const catalog::TableId& table) const {
  std::vector<db::Row> rows = context_.database.Read([&](db::Transaction& txn) {
    return txn.Query("SELECT key, read_at FROM file_reads WHERE table_id = $1", {table});
  });
  Times times;
  for (db::Row& row : rows) {
    std::string key = row.Text();
    times.emplace(std::move(key), row.Time());
  }
  return times;
}

std::optional<Instant> ReadLog::LastRead(const catalog::TableId& table, const std::string& key) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = pending_.find({table, key}); found != pending_.end()) return found->second;
  }
  std::optional<db::Row> row = context_.database.Read([&](db::Transaction& txn) {
    return txn.QueryOne("SELECT read_at FROM file_reads WHERE table_id = $1 AND key = $2", {table, key});
  });
  return row ? std::optional(row->Time()) : std::nullopt;
}

void ReadLog::Forget(const catalog::TableId& table, const Times& reads, const db::Database::Work& fence) const {
  for (auto first = reads.begin(); first != reads.end();) {
    const auto last = std::ranges::next(first, kRowsPerTransaction, reads.end());
    context_.database.Write([&](db::Transaction& txn) {
      fence(txn);
      for (const auto& [key, at] : std::ranges::subrange(first, last)) {
        txn.Execute("DELETE FROM file_reads WHERE table_id = $1 AND key = $2 AND read_at = $3", {table, key, at});
      }
    });
    first = last;
  }
}

}  // namespace firn::maintenance
