#pragma once

#include <optional>

#include "iceberg/data/batches.h"
#include "iceberg/model/schema.h"
#include "iceberg/model/value.h"

// The one Arrow form of each Iceberg type, in which batches are read and written.
//
// Most are the obvious ones. A uuid is 16 fixed bytes, a geometry or geography its WKB as binary, a variant a struct
// of the binaries "metadata" and "value", and unknown the null type. Zoned timestamps are in UTC.
namespace firn::iceberg {

std::shared_ptr<arrow::DataType> ToArrow(const Type& type);
// Fields carry their ids as "PARQUET:field_id".
std::shared_ptr<arrow::Field> ToArrow(const Field& field);
std::shared_ptr<arrow::Schema> ToArrow(const Schema& schema);

std::optional<FieldId> FieldIdOf(const arrow::Field& field);

// From an array in the form of a primitive type.
Value ValueAt(const arrow::Array& array, int64_t row);

}  // namespace firn::iceberg
