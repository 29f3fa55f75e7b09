#pragma once

#include <memory>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/position_set.h"
#include "iceberg/ops/scan.h"

namespace firn::iceberg {

// Streams the tasks' live rows, in order, as batches of ToArrow(projection). The projection may hold the reserved
// columns of data_file.h: _file, _pos, _row_id and _last_updated_sequence_number.
//
// The filter only skips row groups: rows that do not match may still come. A file that cannot be read fails with its
// location. `io` must outlive the result.
std::unique_ptr<BatchSource> ReadTasks(FileIo& io, const TableMetadata& table, const Schema& projection,
                                       std::vector<FileTask> tasks, const Expression& filter = {});

// The positions that the task's vector or position delete files remove.
PositionSet ReadDeletedPositions(FileIo& io, const FileTask& task);

// A position delete file's rows, as the columns file_path and pos.
std::unique_ptr<BatchSource> ReadPositionDeleteFile(FileIo& io, const DataFile& file);

}  // namespace firn::iceberg
