#pragma once

#include <functional>

#include "catalog/context.h"
#include "catalog/state/table_rows.h"
#include "iceberg/model/table_metadata.h"

namespace firn::catalog {

// Is told of each step of a long catch-up, and may throw to end it.
using IndexProgress = std::function<void(size_t roots_done, size_t roots)>;

// Makes the index of references describe `metadata`, which is of the record's revision or later, and at most of
// `latest_revision`. It reads only the lists and manifests that are new to the index, and reveals hidden objects that
// they name. One call at a time for a table.
//
// A file that cannot be read fails it, by name. The index then counts as behind, and the next call goes on from there.
void UpdateIndex(const Context& context, const TableRecord& table, const iceberg::TableMetadata& metadata,
                 int64_t latest_revision, const IndexProgress& progress);

}  // namespace firn::catalog
