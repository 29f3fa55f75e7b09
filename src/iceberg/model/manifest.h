#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/data_file.h"

namespace firn::iceberg {

enum class EntryStatus { kExisting = 0, kAdded = 1, kDeleted = 2 };

// As read, all that an entry inherits is filled in. An ADDED entry is written without sequence numbers so that it
// inherits those of its commit.
struct ManifestEntry {
  EntryStatus status = EntryStatus::kAdded;
  SnapshotId snapshot_id;
  std::optional<int64_t> data_sequence;
  std::optional<int64_t> file_sequence;
  DataFile file;

  bool IsLive() const { return status != EntryStatus::kDeleted; }
};

struct PartitionSummary {
  bool contains_null = false;
  std::optional<bool> contains_nan;
  std::optional<std::string> lower_bound;
  std::optional<std::string> upper_bound;
};

// Version 1 may leave these out, and then they may be anything.
struct EntryCounts {
  std::optional<int32_t> files;
  std::optional<int64_t> rows;
};

// In a manifest that is in no list yet: that of the commit which adds it.
inline constexpr int64_t kUnassignedSequence = -1;

// One entry of a manifest list.
struct ManifestFile {
  std::string path;
  int64_t length_bytes = 0;
  SpecId spec_id;
  bool holds_deletes = false;
  int64_t sequence = kUnassignedSequence;
  int64_t min_sequence = kUnassignedSequence;  // Of its live entries.
  SnapshotId added_snapshot_id;
  EntryCounts added;
  EntryCounts existing;
  EntryCounts deleted;
  std::vector<PartitionSummary> partitions;  // Empty if unknown.
  std::optional<std::string> key_metadata;
  std::optional<int64_t> first_row_id;

  bool MayHaveLiveFiles() const { return added.files != 0 || existing.files != 0; }
};

}  // namespace firn::iceberg
