#pragma once

#include <memory>

#include "iceberg/data/batches.h"
#include "iceberg/data/copy/path_map.h"

namespace firn::iceberg {

// Takes all the rows of a position delete file, and gives them with their paths mapped. They are sorted again, since
// two mappings can change the order.
std::unique_ptr<BatchSource> MoveDeletes(BatchSource& rows, const PathMap& paths);

}  // namespace firn::iceberg
