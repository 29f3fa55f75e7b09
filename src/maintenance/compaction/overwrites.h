#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "iceberg/model/file_io.h"
#include "maintenance/compaction/plan.h"

namespace firn::maintenance {

// The partitions from which writers have lately removed data files. Such a writer is likely to come again, and would
// fail if compaction had replaced the files that it read. The table must outlive it.
class RecentOverwrites {
 public:
  static constexpr Millis kQuietTime{20'000};
  static constexpr Millis kLongestWait{600'000};
  // A writer that keeps rewriting most files also keeps them young.
  static constexpr size_t kMostFilesWaiting = 1000;

  RecentOverwrites(iceberg::FileIo& io, const iceberg::TableMetadata& table, const iceberg::Snapshot& head,
                   Instant now);

  // Nothing if the group's partition is quiet, or its files are too many, or most have waited long enough.
  std::optional<Instant> WaitUntil(const Group& group) const;

 private:
  const iceberg::TableMetadata& table_;
  Instant now_;
  std::unordered_map<std::string, Instant> quiet_at_;  // By PartitionKey.
};

}  // namespace firn::maintenance
