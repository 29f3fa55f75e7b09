#pragma once

#include <string>
#include <vector>

#include "catalog/catalog.h"
#include "sql/engine/scan/deletes.h"
#include "sql/engine/scan/footers.h"
#include "sql/engine/scan/inputs.h"

namespace firn::sql {

// What all scans share.
struct ScanContext {
  catalog::Catalog& catalog;
  Footers footers;
  Deletes deletes;
};

// See Job::Scan.
struct ScanRequest {
  const catalog::TableRecord& table;
  const iceberg::TableMetadata& metadata;
  const std::vector<iceberg::Field>& fields;  // At least one.
  const std::vector<iceberg::FileTask>& tasks;
  const iceberg::Expression& filter;
};

struct PreparedScan {
  std::string select;
  int64_t bytes = 0;
};

// DuckDB reads a Parquet file itself where that is known to give the same values as iceberg/data. Any other file goes
// through iceberg/data into the inputs first.
PreparedScan PrepareScan(ScanContext& context, Lease& lease, Inputs& inputs, const ScanRequest& request);

}  // namespace firn::sql
