#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/partition_spec.h"
#include "iceberg/model/shared_list.h"
#include "iceberg/model/snapshot.h"
#include "iceberg/model/sort_order.h"

namespace firn::iceberg {

inline constexpr int kDefaultFormatVersion = 2;
inline constexpr int kMaxFormatVersion = 3;

struct SnapshotLogEntry {
  int64_t timestamp_ms = 0;
  SnapshotId snapshot_id;
  Extras extras;
};

struct MetadataLogEntry {
  int64_t timestamp_ms = 0;
  std::string metadata_file;
  Extras extras;
};

// Table or partition statistics. What describes the file's content is among the extras.
struct StatisticsFile {
  SnapshotId snapshot_id;
  std::string path;
  int64_t size_bytes = 0;
  Extras extras;
};

struct EncryptionKey {
  std::string id;
  Extras extras;
};

// One version of a table. Copies are cheap, as they share the long lists. The default value is "no table yet".
struct TableMetadata {
  int format_version = 0;
  std::string uuid;
  std::string location;
  int64_t last_sequence_number = 0;
  int64_t last_updated_ms = 0;
  int64_t next_row_id = 0;
  FieldId last_column_id;
  FieldId last_partition_id{kFirstPartitionFieldId.value - 1};

  SharedList<Schema> schemas;
  SchemaId current_schema_id{-1};
  SharedList<PartitionSpec> specs;
  SpecId default_spec_id{-1};
  SharedList<SortOrder> sort_orders;
  SortOrderId default_sort_order_id{-1};
  StringMap properties;

  SharedList<Snapshot> snapshots;
  std::map<std::string, SnapshotRef, std::less<>> refs;  // The current snapshot is that of kMainBranch.
  SharedList<SnapshotLogEntry> snapshot_log;
  SharedList<MetadataLogEntry> metadata_log;
  SharedList<StatisticsFile> statistics;
  SharedList<StatisticsFile> partition_statistics;
  SharedList<EncryptionKey> encryption_keys;
  Extras extras;

  bool exists() const { return format_version != 0; }

  // Each is null if there is none.
  const Schema* FindSchema(SchemaId id) const;
  const PartitionSpec* FindSpec(SpecId id) const;
  const SortOrder* FindSortOrder(SortOrderId id) const;
  const Snapshot* FindSnapshot(SnapshotId id) const;
  const SnapshotRef* FindRef(std::string_view name) const;

  // Each fails with kInvalid if the id names nothing.
  const Schema& CurrentSchema() const;
  const PartitionSpec& DefaultSpec() const;
  const SortOrder& DefaultSortOrder() const;

  // The same table with only the snapshots that a branch or tag points to.
  TableMetadata WithReferencedSnapshotsOnly() const;
};

}  // namespace firn::iceberg
