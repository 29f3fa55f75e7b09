#pragma once

#include "iceberg/data/read/conversion.h"

namespace firn::iceberg {

// Some formats repeat a struct's nulls in its fields, where Parquet's writer refuses them if the field is required.
void DropRepeatedNulls(Column& child, const arrow::ArrayData& parent);

}  // namespace firn::iceberg
