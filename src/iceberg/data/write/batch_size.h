#pragma once

#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>

#include <algorithm>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/batches.h"

namespace firn::iceberg {

// What its rows take. A slice counts only its own.
inline int64_t BytesOf(const Batch& batch) { return Must(arrow::util::ReferencedBufferSize(*batch)); }

// About how many of its rows fit in that room, but at least one.
inline int64_t RowsIn(int64_t bytes, const Batch& batch) {
  const int64_t row_bytes = (BytesOf(batch) / std::max<int64_t>(batch->num_rows(), 1)) + 1;
  return std::max<int64_t>(bytes / row_bytes, 1);
}

}  // namespace firn::iceberg
