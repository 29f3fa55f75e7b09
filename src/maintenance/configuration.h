#pragma once

#include "catalog/state/setting_rows.h"
#include "catalog/state/table_rows.h"
#include "maintenance/run.h"
#include "maintenance/settings.h"

namespace firn::maintenance {

template <typename Settings>
Settings ReadSettings(db::Transaction& txn, const std::string& resource_id) {
  Settings settings;
  if (const auto stored = catalog::setting_rows::Find(txn, resource_id, Settings::kName)) {
    const JsonDocument document(*stored);
    Merge(document.root(), settings);
  }
  return settings;
}

// What only a table optimizer can set. It wins over the table's properties.
struct Tuning {
  std::optional<int64_t> min_input_files;
  std::optional<int64_t> delete_file_threshold;
  StringMap retention;               // In place of the properties history.expire.*.
  std::map<Step, Millis> intervals;  // The least time between two runs.
};

// All the settings that bear on one table.
struct Configuration {
  CompactionSettings compaction;
  SnapshotSettings snapshots;
  RemovalSettings removal;
  RecordSettings records;
  bool tiered = false;
  bool follows_commits = true;  // To index them, and to erase old metadata files.
  Tuning tuning;

  static Configuration Read(db::Transaction& txn, const catalog::TableRecord& table);
};

}  // namespace firn::maintenance
