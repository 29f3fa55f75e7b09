#pragma once

#include <string>
#include <vector>

#include "iceberg/model/position_set.h"
#include "sql/natives/duckdb_api.h"

namespace firn::sql {

// A worker's DuckDB, with Firn's functions. It is never closed: the process just ends.
class Database {
 public:
  Database(uint64_t memory_bytes, uint64_t spill_bytes);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  // Also locks the settings.
  void StartThreads() const;

  duckdb_connection connection() const { return connection_; }
  // What kIsLiveFunction looks at. It must not change while a query runs.
  std::vector<iceberg::PositionSet>& deleted() { return deleted_; }

 private:
  void Execute(const std::string& statement) const;
  void RegisterIsLive();

  duckdb_connection connection_ = nullptr;
  std::vector<iceberg::PositionSet> deleted_;
};

}  // namespace firn::sql
