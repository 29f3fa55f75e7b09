#pragma once

#include "catalog/context.h"
#include "catalog/references/roots.h"
#include "catalog/state/table_rows.h"

namespace firn::catalog {

// Fails with kConflict if a root that a commit adds leads to a file of the warehouse that is gone, or is being erased.
// `base` is the table before the commit, and `next` after it. It reads the roots' lists and the manifests that are new,
// so it is only for tables of which the collector has erased something. The caller holds the table's lock.
void CheckNothingIsErased(const Context& context, const TableRecord& table, const iceberg::TableMetadata& base,
                          const iceberg::TableMetadata& next, const std::vector<Root>& added);

}  // namespace firn::catalog
