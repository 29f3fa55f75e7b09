#pragma once

#include <optional>
#include <string>

#include "platform/db/database.h"

namespace firn::ingest {

// The figures of one integration or stream since its creation. Unlike its Meter, they are the same on every node.
struct Totals {
  int64_t rows = 0;
  int64_t set_aside = 0;
  int64_t failures = 0;
  std::optional<Instant> failing_since;
  std::optional<Instant> written_at;
};

// The statements on `ingest_totals`.
namespace total_rows {

Totals Of(db::Transaction& txn, const std::string& arn);
// In the transaction that commits them.
void AddRows(db::Transaction& txn, const std::string& arn, int64_t rows, int64_t set_aside, Instant now);
void AddFailure(db::Transaction& txn, const std::string& arn, Instant now);
void Delete(db::Transaction& txn, const std::string& arn);

}  // namespace total_rows
}  // namespace firn::ingest
