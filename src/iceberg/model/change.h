#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/requirement.h"
#include "iceberg/model/update.h"

namespace firn::iceberg {

// What a commit asks for.
struct Change {
  std::vector<Requirement> requirements;
  std::vector<Update> updates;

  bool CreatesTable() const {
    return std::ranges::any_of(requirements, [](const auto& one) { return std::holds_alternative<AssertCreate>(one); });
  }
};

struct CommitStamp {
  int64_t now_ms = 0;
  std::optional<std::string> base_location;  // For the metadata log.
};

// The table after the updates. Fails with kInvalid, or with kConflict where a client that refreshed could succeed.
//
// Pure, and stored commits are replayed through it: a change here must give the same table for every list of updates
// that an earlier release accepted.
TableMetadata Apply(const TableMetadata& base, const std::vector<Update>& updates, const CommitStamp& stamp);

}  // namespace firn::iceberg
