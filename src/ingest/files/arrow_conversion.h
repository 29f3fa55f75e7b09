#pragma once

#include "iceberg/data/batches.h"
#include "ingest/files/binding.h"

namespace firn::ingest {

// The shape of a column of that Arrow type.
Shape ShapeOf(const arrow::Field& field);

// The batch in the Arrow form of `row`. A value that would change fails with kInvalid, its row and its column.
iceberg::Batch Conform(const iceberg::Batch& batch, const Binding& binding, const iceberg::Field& row,
                       int64_t rows_before);

}  // namespace firn::ingest
