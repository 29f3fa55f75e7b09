#pragma once

#include <string>
#include <vector>

#include "iceberg/model/change.h"
#include "iceberg/model/file_io.h"
#include "iceberg/ops/edit.h"

namespace firn::iceberg {

// The branch's head. A branch that does not exist yet starts from main's. Null for an empty table.
const Snapshot* HeadOf(const TableMetadata& table, const std::string& branch);

// Writes the manifests and the list that make the edit on the branch's head, and returns the change that adds that
// snapshot. `seed` gives its id, time, schema id and extras. It does not look at what happened since the edit's rows
// were read: see CheckNoConflicts.
//
// Each location is added to `written` before anything is written there.
Change BuildSnapshot(FileIo& io, const TableMetadata& table, const Edit& edit, Snapshot seed,
                     std::vector<std::string>& written);

// Only the snapshot, on any head or none.
Snapshot BuildSnapshotOn(FileIo& io, const TableMetadata& table, const Snapshot* head, const Edit& edit, Snapshot seed,
                         std::vector<std::string>& written);

}  // namespace firn::iceberg
