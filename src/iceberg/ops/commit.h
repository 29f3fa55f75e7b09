#pragma once

#include <functional>
#include <optional>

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

// Makes an edit that suits the table as it is now, or nothing if there is no longer anything to do.
using EditMaker = std::function<std::optional<Edit>(const TableMetadata&)>;

// Likewise, with the edit made anew for each attempt. The snapshot is that of the last one made, and no earlier one can
// still land: an attempt that stays in doubt is not followed by another.
std::optional<Snapshot> CommitFreshEdit(TableHandle& table, const EditMaker& make, const Clock& clock,
                                        const RetryPolicy& retry = {});

}  // namespace firn::iceberg
