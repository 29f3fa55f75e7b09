#pragma once

#include "catalog/context.h"
#include "catalog/state/table_rows.h"

namespace firn::catalog {

// Beside the right to drop the table. Glue's action alone must not erase files in an ordinary bucket, so it takes the
// right to write them, or a grant of DROP.
void CheckMayPurge(const Context& context, const access::Caller& caller, const TableRecord& table);

}  // namespace firn::catalog
