#pragma once

#include <string>

#include "iceberg/data/copy/content_copy.h"
#include "iceberg/data/copy/copy_plan.h"

namespace firn::iceberg {

struct CopiedTable {
  TableMetadata table;        // It is in no file yet, has the source's UUID, and has no earlier metadata files.
  int64_t content_files = 0;  // Data files, delete files and Puffin files of vectors.
  int64_t content_bytes = 0;
};

// Copies the plan's files with every path in them mapped, and with their real sizes recorded. Snapshot ids, sequence
// numbers and row ids stay. The route must map the table's location. A property that sends new files to an unmapped
// folder is removed. After a failure, what was written stays in the target, and nothing names it.
CopiedTable CopyTable(const CopyPlan& plan, const CopyRoute& route, const ProgressReport& report);

}  // namespace firn::iceberg
