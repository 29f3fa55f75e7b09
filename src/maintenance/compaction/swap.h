#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "iceberg/ops/table_handle.h"
#include "maintenance/compaction/replacement.h"

namespace firn::maintenance {

// What one commit of compaction did.
struct Swapped {
  std::optional<iceberg::Snapshot> snapshot;  // Nothing if nothing was left to commit.
  Amount before;
  Amount after;
  int64_t rows_removed = 0;
  int64_t groups_given_up = 0;
};

// Commits new files in place of old ones on main's head, with the deletes that came since `read` was main's table.
// The same snapshot drops the delete files that are then dead, and merges small manifests; without replacements it does
// only that. A replacement that writers have made wrong is left out, and its files are discarded when it dies.
Swapped Swap(iceberg::TableHandle& table, const iceberg::TableMetadata& read,
             const std::vector<std::unique_ptr<Replacement>>& replacements, const Clock& clock);

}  // namespace firn::maintenance
