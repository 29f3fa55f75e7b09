#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "iceberg/data/read/conversion.h"

namespace orc {
class Type;
struct ColumnVectorBatch;
}  // namespace orc

// ORC's columns as Arrow's.
namespace firn::iceberg {

// Fields carry their ids as in arrow_types.h. Timestamps are in microseconds, but for the given ORC column ids.
std::shared_ptr<arrow::DataType> FormOfOrc(const orc::Type& type, const std::set<uint64_t>& in_nanos);

// The ORC column id of each leaf of that form.
std::vector<uint64_t> LeavesOfOrc(const orc::Type& type);

// The first rows of a column, in the form that FormOfOrc gave it.
Column CopyOrcColumn(const orc::ColumnVectorBatch& column, size_t rows, const std::shared_ptr<arrow::DataType>& form);

}  // namespace firn::iceberg
