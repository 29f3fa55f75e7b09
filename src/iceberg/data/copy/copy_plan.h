#pragma once

#include <string>
#include <vector>

#include "iceberg/data/inventory.h"

namespace firn::iceberg {

// What there is to copy of a table.
struct CopyPlan {
  Inventory inventory;
  TableMetadata table;                   // Without what is left out.
  std::vector<const NeededFile*> files;  // All that this table needs, each once.
  std::vector<SnapshotId> left_out;
  std::vector<std::string> warnings;
};

// Only reads. An old snapshot or a statistics file is left out if its files are gone or damaged, and so is a ref to
// such a snapshot. Any trouble with the current snapshot, and any other trouble with the rest, is a failure.
CopyPlan PlanCopy(FileIo& source, const TableMetadata& table, const ProgressReport& report);

}  // namespace firn::iceberg
