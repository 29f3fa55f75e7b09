#pragma once

#include "iceberg/model/file_io.h"
#include "iceberg/ops/edit.h"

namespace firn::iceberg {

// Fails with kConflict if what was committed to the branch since the edit's rows were read makes the edit wrong, or if
// that can no longer be told. An append conflicts with nothing.
void CheckNoConflicts(FileIo& io, const TableMetadata& table, const Edit& edit);

}  // namespace firn::iceberg
