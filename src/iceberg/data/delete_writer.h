#pragma once

#include <string>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/position_set.h"
#include "iceberg/ops/edit.h"
#include "iceberg/ops/scan.h"

namespace firn::iceberg {

struct RowDeletes {
  FileTask task;
  PositionSet positions;
};

// Writes the deletes and adds them to the edit: position delete files in version 2, and in version 3 vectors, each of
// which absorbs its file's earlier deletes. Version 1 has none, and fails with kInvalid.
void AddRowDeletes(FileIo& io, const TableMetadata& table, const std::vector<RowDeletes>& deletes, Edit& edit);

// Writes batches of file_path and pos, which must come sorted by both, as one Parquet file with whole path bounds.
DataFile WritePositionDeleteFile(FileIo& io, const std::string& location, SpecId spec, const Partition& partition,
                                 BatchSource& rows);

}  // namespace firn::iceberg
