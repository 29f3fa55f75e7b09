#pragma once

#include <string>

#include "iceberg/ops/edit.h"
#include "iceberg/ops/table_handle.h"
#include "platform/base/clock.h"

namespace firn::iceberg {

struct RetryPolicy {
  int attempts = 20;
  Millis first_wait{5};  // Doubles, with jitter, up to a second.
};

// Commits the edit as one snapshot. After a lost race it validates against the new head and tries again.
//
// Fails with kConflict if a concurrent change makes the edit wrong, or the attempts run out. The edit's own files are
// never deleted here; the caller may discard them after any failure but kOutcomeUnknown.
Snapshot CommitEdit(TableHandle& table, const Edit& edit, const Clock& clock, const RetryPolicy& retry = {});

}  // namespace firn::iceberg
