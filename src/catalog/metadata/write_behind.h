#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "catalog/metadata/store_writer.h"

namespace firn::catalog {

// Runs the StoreWriter on each table shortly after it changes. Idle tables cost nothing. Thread-safe.
class WriteBehind {
 public:
  // Picks up what an earlier process left unwritten.
  WriteBehind(db::Database& database, StoreWriter& writer, Millis delay);
  // Stops without writing more, as a crash would.
  ~WriteBehind();

  void Notify(const TableId& table);
  // Picks up what any node has left unwritten.
  void Resume();

  // Writes all that is outstanding, for shutdown. Returns false if a table failed; its journal is kept.
  bool Flush();

  size_t tables_waiting() const;

 private:
  using Time = std::chrono::steady_clock::time_point;

  void Work();
  void Schedule(const TableId& table, Millis delay);
  // Returns when to try again, if there is more to do.
  std::optional<Millis> CatchUp(const TableId& table, size_t backlog_limit);

  db::Database& database_;
  StoreWriter& writer_;
  const Millis delay_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::multimap<Time, TableId> due_;
  std::map<TableId, size_t> changes_;  // Since each waiting table was scheduled.
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace firn::catalog
