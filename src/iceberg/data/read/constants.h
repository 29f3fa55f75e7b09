#pragma once

#include "iceberg/data/read/conversion.h"
#include "iceberg/model/value.h"

// Columns whose rows are all the same, in the forms of arrow_types.h.
namespace firn::iceberg {

// The type must be primitive unless the value is null.
Column RepeatValue(const Value& value, const Type& type, int64_t rows);

// The field's initial default, or else null.
Column RepeatDefault(const Field& field, int64_t rows);

}  // namespace firn::iceberg
