#pragma once

#include "catalog/state/setting_rows.h"
#include "catalog/state/table_rows.h"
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

// All the settings that bear on one table.
struct Configuration {
  CompactionSettings compaction;
  SnapshotSettings snapshots;
  RemovalSettings removal;
  RecordSettings records;
  bool tiered = false;

  static Configuration Read(db::Transaction& txn, const catalog::TableRecord& table) {
    const std::string& id = table.id.value;
    return {ReadSettings<CompactionSettings>(txn, id), ReadSettings<SnapshotSettings>(txn, id),
            ReadSettings<RemovalSettings>(txn, table.bucket_id.value), ReadSettings<RecordSettings>(txn, id),
            catalog::setting_rows::Find(txn, id, catalog::setting_rows::kStorageClass) == "INTELLIGENT_TIERING"};
  }
};

}  // namespace firn::maintenance
