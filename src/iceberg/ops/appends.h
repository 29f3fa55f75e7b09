#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/change.h"

namespace firn::iceberg {

// A change that says it only appends. It points into the change.
struct Appends {
  std::vector<const Snapshot*> snapshots;  // At least one. Each is the parent of the next.
  std::optional<std::string> branch;       // Nothing if they are only staged.
  std::vector<Update> layout_updates;      // Those to the format version, schema, spec and sort order.
};

// Nothing if the change has a snapshot of another kind, or an update whose meaning depends on the table's files.
std::optional<Appends> AsAppends(const Change& change);

}  // namespace firn::iceberg
