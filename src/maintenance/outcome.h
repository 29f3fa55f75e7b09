#pragma once

#include <optional>
#include <string>

#include "platform/base/clock.h"

namespace firn::maintenance {

struct Amount {
  int64_t files = 0;
  int64_t bytes = 0;

  void Add(int64_t file_bytes) {
    ++files;
    bytes += file_bytes;
  }
  bool operator==(const Amount&) const = default;
};

// What one step of maintenance did, or in a dry run would do.
struct Outcome {
  Amount before;  // The files that it replaced, removed or moved.
  Amount after;   // Those that it wrote in their place.
  int64_t rows_removed = 0;
  int64_t snapshots_removed = 0;
  std::string note;                 // For people: what was left undone, and why.
  std::optional<Instant> again_at;  // When there will be more to do, even without another commit.

  void ComeBackBy(Instant at);
  bool ChangedAnything() const { return before.files + after.files + snapshots_removed > 0; }
};

}  // namespace firn::maintenance
