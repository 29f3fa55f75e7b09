#pragma once

#include <vector>

#include "iceberg/model/update.h"

namespace firn::iceberg {

// A table as its creator describes it. The field ids only tie the parts together.
struct TableDefinition {
  Schema schema;
  PartitionSpec spec;
  SortOrder order;
  StringMap properties;  // May hold "format-version".
};

// The updates that make the table from nothing, with fields numbered from 1. They set no UUID and no location.
std::vector<Update> CreationUpdates(TableDefinition definition);

}  // namespace firn::iceberg
