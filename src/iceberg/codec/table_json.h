#pragma once

#include "iceberg/model/table_metadata.h"
#include "platform/base/json.h"
#include "platform/base/rope.h"

namespace firn::iceberg {

// Reads format versions 1 to 3, and fills in what version 1 may leave out. Fails with kInvalid.
TableMetadata ReadTableMetadata(const Json& json);

// Costs about as much as what changed since an earlier version was printed.
Rope PrintTableMetadata(const TableMetadata& table);

}  // namespace firn::iceberg
