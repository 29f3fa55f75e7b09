#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "catalog/context.h"
#include "catalog/names.h"

namespace firn::maintenance {

// When clients last read each file. Reads gather in memory, so a crash forgets those since the last Flush, and such a
// file may go cold early. Thread-safe.
class ReadLog {
 public:
  using Times = std::unordered_map<std::string, Instant>;  // By key.

  static constexpr size_t kMaxPending = 200'000;  // Reads of further files are not noted.

  explicit ReadLog(const catalog::Context& context) : context_(context) {}

  // Returns whether it is time to flush.
  bool Note(const catalog::TableId& table, const std::string& key);
  // Also wakes the tiering of the tables that were read. After a failure the reads are still pending.
  void Flush();

  Times Stored(const catalog::TableId& table) const;
  std::optional<Instant> LastRead(const catalog::TableId& table, const std::string& key);
  // Forgets these reads, but no later ones. `fence` goes first in each transaction.
  void Forget(const catalog::TableId& table, const Times& reads, const db::Database::Work& fence) const;

 private:
  using Reads = std::map<std::pair<catalog::TableId, std::string>, Instant>;

  Reads BatchAfter(const Reads::key_type& file);
  void Store(db::Transaction& txn, const Reads& reads) const;

  catalog::Context context_;
  std::mutex flushing_;
  std::mutex mutex_;
  Reads pending_;  // A read leaves only once it is stored.
};

}  // namespace firn::maintenance
