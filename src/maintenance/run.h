#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "maintenance/outcome.h"
#include "platform/base/json.h"

namespace firn::maintenance {

// In the order in which a request runs them.
enum class Step { kRecordExpiration, kCompaction, kSnapshotExpiry, kReferences, kRemoval, kTiering, kPurge };

// The kind of its job, and its name in the history.
std::string_view NameOf(Step step);

// One run of one step.
struct Run {
  Step step = Step::kCompaction;
  Instant started_at;
  Instant ended_at;
  Outcome outcome;
  std::optional<std::string> failure;

  // The JSON that is stored, and that Firn's own API gives.
  std::string Print() const;
  static Run Read(const Json& json);
};

}  // namespace firn::maintenance
