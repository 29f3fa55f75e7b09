#pragma once

#include <string>
#include <vector>

#include "iceberg/model/change.h"
#include "iceberg/model/table_metadata.h"

namespace firn::iceberg {

// What takes a copy of a table to a later state of the original. Updates could not: they renumber what they add, and
// refuse a snapshot that is older than the last.
struct MirrorStep {
  // The original, with the copy's paths. Its lists hold what the copy lacks, and may repeat schemas, specs and orders.
  TableMetadata head;
  std::vector<std::string> unset_statistics;  // By path.
};

// The copy keeps the snapshots, schemas, specs and orders that the original has let go. Fails with kConflict if a ref
// would point at nothing, or a snapshot would come twice.
//
// Pure, and stored steps are replayed through it, as commits are through Apply.
TableMetadata ApplyMirror(const TableMetadata& base, const MirrorStep& step, const CommitStamp& stamp);

}  // namespace firn::iceberg
