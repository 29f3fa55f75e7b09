#pragma once

#include <vector>

#include "iceberg/ops/edit.h"
#include "iceberg/ops/manifest_output.h"
#include "iceberg/ops/summary.h"

namespace firn::iceberg {

// Takes what the edit removes out of the head's manifests. Those that held any of it are written again to `output`,
// and the others returned. A data file takes its own delete files with it.
//
// Fails with kConflict if a file to remove or to delete rows from is not live, or if a file would get a second vector.
std::vector<ManifestFile> RemoveFiles(FileIo& io, const TableMetadata& table, const Edit& edit, SnapshotId snapshot,
                                      std::vector<ManifestFile> manifests, ManifestOutput& output,
                                      SummaryCounter& counter);

}  // namespace firn::iceberg
