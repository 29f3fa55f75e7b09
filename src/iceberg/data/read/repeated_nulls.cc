#include "iceberg/data/read/repeated_nulls.h"

#include <arrow/array/data.h>
#include <arrow/util/bitmap_ops.h>

namespace firn::iceberg {

void DropRepeatedNulls(Column& child, const arrow::ArrayData& parent) {
  if (!child->buffers[0] || !parent.buffers[0] ||
      !arrow::internal::BitmapEquals(child->buffers[0]->data(), child->offset + parent.offset,
                                     parent.buffers[0]->data(), parent.offset, parent.length)) {
    return;
  }
  child = child->Copy();
  child->buffers[0] = nullptr;
  child->null_count = 0;
}

}  // namespace firn::iceberg
