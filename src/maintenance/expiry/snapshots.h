#pragma once

#include "iceberg/model/change.h"
#include "maintenance/outcome.h"

namespace firn::maintenance {

inline constexpr std::string_view kMaxSnapshotsProperty = "firn.history.max-snapshots";

struct ExpiryOptions {
  int64_t min_snapshots = 1;
  Millis max_age{};
  // Somebody named this age, so it wins over history.expire.max-snapshot-age-ms, and spares no snapshot for being in
  // use.
  bool age_was_asked_for = false;
};

struct Expiry {
  iceberg::Change change;  // Right only for the very version that it was planned on.
  Outcome outcome;
};

// Which snapshots and refs have outlived their retention. Pure. Fails with kInvalid if a property is unreadable.
Expiry PlanExpiry(const iceberg::TableMetadata& table, const ExpiryOptions& options, Instant now);

}  // namespace firn::maintenance
