#pragma once

#include <string>
#include <string_view>

#include "maintenance/compaction/compaction.h"
#include "platform/base/json.h"

// The settings of maintenance. They are read, stored and printed in the shapes of AWS's API.
namespace firn::maintenance {

struct CompactionSettings {
  static constexpr std::string_view kName = "icebergCompaction";
  bool enabled = true;
  int32_t target_file_mb = 512;
  Strategy strategy = Strategy::kAuto;
};

struct SnapshotSettings {
  static constexpr std::string_view kName = "icebergSnapshotManagement";
  bool enabled = true;
  int32_t min_snapshots = 1;
  int32_t max_age_hours = 120;
};

// A bucket's.
struct RemovalSettings {
  static constexpr std::string_view kName = "icebergUnreferencedFileRemoval";
  bool enabled = true;
  int32_t unreferenced_days = 3;
  int32_t noncurrent_days = 10;
};

struct RecordSettings {
  static constexpr std::string_view kName = "recordExpiration";
  bool enabled = false;
  std::optional<int32_t> days;
};

// What the value does not mention stays as it is. Each fails, naming the member, if one is wrong.
void Merge(const Json& value, CompactionSettings& settings);
void Merge(const Json& value, SnapshotSettings& settings);
void Merge(const Json& value, RemovalSettings& settings);
void Merge(const Json& value, RecordSettings& settings);

std::string Print(const CompactionSettings& settings);
std::string Print(const SnapshotSettings& settings);
std::string Print(const RemovalSettings& settings);
std::string Print(const RecordSettings& settings);

}  // namespace firn::maintenance
