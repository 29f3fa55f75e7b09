#pragma once

#include "maintenance/configuration.h"
#include "maintenance/request_rows.h"
#include "maintenance/subject.h"
#include "maintenance/tiering/tiering.h"

namespace firn::maintenance {

// The operator's settings.
struct Options {
  bool automatic = true;  // Otherwise jobs stay queued, and only requests run.
  size_t workers = 4;
  size_t memory_bytes = size_t{512} << 20;  // For each rewrite.
  Millis undrop_period = std::chrono::days(7);
  Tiering* tiering = nullptr;
  int64_t share_bytes = int64_t{1} << 30;  // The least part of a compaction that is given to another node.
};

// Whether the step runs unasked on a table so configured.
bool IsEnabled(Step step, const Configuration& configuration);
// Whether the step has any meaning for the table in its present state.
bool Concerns(Step step, const catalog::TableRecord& table);

// Does the step's work. The wishes are those of the request, if there is one.
Outcome Perform(Step step, const Subject& subject, const Configuration& configuration, const Options& options,
                const std::optional<Wishes>& wishes);

}  // namespace firn::maintenance
