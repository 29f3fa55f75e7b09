#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "iceberg/model/table_metadata.h"

// The REST specification's table updates. kAction is each one's name there.
namespace firn::iceberg {

struct AssignUuid {
  static constexpr std::string_view kAction = "assign-uuid";
  std::string uuid;
};

struct UpgradeFormatVersion {
  static constexpr std::string_view kAction = "upgrade-format-version";
  int format_version;
};

struct AddSchema {
  static constexpr std::string_view kAction = "add-schema";
  Schema schema;
  std::optional<FieldId> last_column_id;
};

struct SetCurrentSchema {
  static constexpr std::string_view kAction = "set-current-schema";
  SchemaId id;
};

struct RemoveSchemas {
  static constexpr std::string_view kAction = "remove-schemas";
  std::vector<SchemaId> ids;
};

struct AddSpec {
  static constexpr std::string_view kAction = "add-spec";
  PartitionSpec spec;
};

struct SetDefaultSpec {
  static constexpr std::string_view kAction = "set-default-spec";
  SpecId id;
};

struct RemoveSpecs {
  static constexpr std::string_view kAction = "remove-partition-specs";
  std::vector<SpecId> ids;
};

struct AddSortOrder {
  static constexpr std::string_view kAction = "add-sort-order";
  SortOrder order;
};

struct SetDefaultSortOrder {
  static constexpr std::string_view kAction = "set-default-sort-order";
  SortOrderId id;
};

struct AddSnapshot {
  static constexpr std::string_view kAction = "add-snapshot";
  Snapshot snapshot;
};

struct RemoveSnapshots {
  static constexpr std::string_view kAction = "remove-snapshots";
  std::vector<SnapshotId> ids;
};

struct SetRef {
  static constexpr std::string_view kAction = "set-snapshot-ref";
  std::string name;
  SnapshotRef ref;
};

struct RemoveRef {
  static constexpr std::string_view kAction = "remove-snapshot-ref";
  std::string name;
};

struct SetLocation {
  static constexpr std::string_view kAction = "set-location";
  std::string location;
};

struct SetProperties {
  static constexpr std::string_view kAction = "set-properties";
  StringMap values;
};

struct RemoveProperties {
  static constexpr std::string_view kAction = "remove-properties";
  std::vector<std::string> names;
};

struct SetStatistics {
  static constexpr std::string_view kAction = "set-statistics";
  StatisticsFile file;
};

struct RemoveStatistics {
  static constexpr std::string_view kAction = "remove-statistics";
  SnapshotId snapshot_id;
};

struct SetPartitionStatistics {
  static constexpr std::string_view kAction = "set-partition-statistics";
  StatisticsFile file;
};

struct RemovePartitionStatistics {
  static constexpr std::string_view kAction = "remove-partition-statistics";
  SnapshotId snapshot_id;
};

struct AddEncryptionKey {
  static constexpr std::string_view kAction = "add-encryption-key";
  EncryptionKey key;
};

struct RemoveEncryptionKey {
  static constexpr std::string_view kAction = "remove-encryption-key";
  std::string id;
};

using Update =
    std::variant<AssignUuid, UpgradeFormatVersion, AddSchema, SetCurrentSchema, RemoveSchemas, AddSpec, SetDefaultSpec,
                 RemoveSpecs, AddSortOrder, SetDefaultSortOrder, AddSnapshot, RemoveSnapshots, SetRef, RemoveRef,
                 SetLocation, SetProperties, RemoveProperties, SetStatistics, RemoveStatistics, SetPartitionStatistics,
                 RemovePartitionStatistics, AddEncryptionKey, RemoveEncryptionKey>;

}  // namespace firn::iceberg
