#pragma once

#include <memory>

#include "iceberg/data/write/stored_schema.h"

namespace parquet::schema {
class GroupNode;
}

namespace firn::iceberg {

// With the physical and logical types of the specification's Appendix A, which Arrow's own conversion does not give.
std::shared_ptr<parquet::schema::GroupNode> ToParquet(const StoredSchema& stored);

}  // namespace firn::iceberg
