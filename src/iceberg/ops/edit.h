#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/expression.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// A change to a table's files, as a value, from which a snapshot can be built on any head that it does not conflict
// with.
//
//   append     added data files
//   overwrite  removed files or `remove_matching`, perhaps with added data files
//   row delta  added delete files or vectors, perhaps with data files; the vectors that they absorb are removed
//   rewrite    `preserves_rows`, with removed and added files that hold the same rows
struct Edit {
  std::string branch{kMainBranch};
  // The branch's head when the rows were read, or nothing if it had none. Not needed for an append.
  std::optional<SnapshotId> read_snapshot;

  std::vector<DataFile> added;
  std::vector<DataFile> removed;  // Each must still be live.
  // Also removes each data file whose rows all match. A file that may match in part fails the edit.
  std::optional<Expression> remove_matching;

  // Added data files keep the read snapshot's sequence number, so that later equality deletes still apply to them.
  bool preserves_rows = false;
  // The number for added files, where a rewrite read its rows earlier and has itself caught up with `read_snapshot`, or
  // where an overwrite only leaves rows out.
  std::optional<int64_t> data_sequence;
  bool keeps_specs = false;       // Each row's new file has the spec of its old one.
  bool merges_manifests = false;  // Joins all small manifests, however few there are.

  // For serializable isolation: the edit fails if files added since the read snapshot may hold or delete such rows.
  std::optional<Expression> read_filter;

  StringMap summary;  // Beside the usual counts.
};

}  // namespace firn::iceberg
