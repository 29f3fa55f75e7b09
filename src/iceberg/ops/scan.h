#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "iceberg/model/expression.h"
#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

using SharedEntry = std::shared_ptr<const ManifestEntry>;

// A live data file, with the deletes that apply to it: either one vector or position delete files, and equality
// deletes. A delete file that applies to several data files is the same object in each.
struct FileTask {
  ManifestEntry data;
  std::vector<SharedEntry> deletes;
};

struct ScanOptions {
  std::optional<SnapshotId> snapshot;  // By default, the current one.
  Expression filter;                   // Its values have the types of the current schema.
  bool keep_all_metrics = false;       // Otherwise data files have only those of the filter's columns.
};

struct ScanPlan {
  std::vector<FileTask> tasks;  // In the order of the manifests.
  int64_t manifests_read = 0;
  int64_t manifests_pruned = 0;
  int64_t files_pruned = 0;  // In the manifests that were read.
};

// The files that may hold matching rows. It reads manifests on several threads.
ScanPlan PlanScan(FileIo& io, const TableMetadata& table, const ScanOptions& options = {});

}  // namespace firn::iceberg
