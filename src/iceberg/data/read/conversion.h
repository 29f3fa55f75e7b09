#pragma once

#include <memory>

#include "iceberg/model/type.h"

namespace arrow {
struct ArrayData;
class DataType;
}  // namespace arrow

namespace firn::iceberg {

using Column = std::shared_ptr<arrow::ArrayData>;

// From any form in which an engine stores the type, or one that was promoted to it, to that of arrow_types.h. Times
// that are finer than the type round down. Fails with kCorrupt for another form, or a value that does not fit.
Column ConvertPrimitive(const Column& stored, const Type& type);

// The same buffers under another type.
Column Relabel(const Column& column, std::shared_ptr<arrow::DataType> type);

[[noreturn]] void FailToConvert(const arrow::DataType& stored, const Type& type);

}  // namespace firn::iceberg
