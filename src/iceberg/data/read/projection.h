#pragma once

#include <vector>

#include "iceberg/data/read/conversion.h"
#include "iceberg/data/read/stored_columns.h"
#include "iceberg/data/read/stored_file.h"

// From the columns that a file has to the fields that a reader wants. A field that the file lacks has its identity
// partition value, or else its initial default, or else null. Errors name the column.
namespace firn::iceberg {

// The leaves that Project needs for those fields.
std::map<int, TypeKind> LeavesFor(const std::vector<Field>& fields, const StoredColumn& root);

// One column for each field, in the forms of arrow_types.h. `root` describes the batch.
std::vector<Column> Project(const std::vector<Field>& fields, const StoredColumn& root, const IdentityValues& identity,
                            const arrow::RecordBatch& batch);

// What Project would give for the last field of a path from Schema::PathTo.
ColumnRange ProjectRange(const std::vector<const Field*>& path, const StoredColumn& root,
                         const IdentityValues& identity, const Selection::RangeOfLeaf& range_of_leaf);

}  // namespace firn::iceberg
