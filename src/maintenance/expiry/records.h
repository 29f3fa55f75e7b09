#pragma once

#include "iceberg/data/inventory.h"
#include "iceberg/ops/table_handle.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

inline constexpr std::string_view kExpirationColumnProperty = "firn.record-expiration.column";

// The top-level date or timestamp column that the property names. Fails with kInvalid, saying what is wrong.
const iceberg::Field& ExpirationColumn(const iceberg::TableMetadata& table);

struct RecordExpirationOptions {
  Millis age;
  size_t memory_bytes = size_t{512} << 20;
  bool dry_run = false;
};

// Takes rows that are older than the age out of the main branch. Files that hold only such rows are dropped, and those
// that hold some are written anew, so that snapshot expiry then erases the rows. A null never expires.
Outcome ExpireRecords(iceberg::TableHandle& table, const RecordExpirationOptions& options, const Clock& clock,
                      const iceberg::ProgressReport& report);

}  // namespace firn::maintenance
