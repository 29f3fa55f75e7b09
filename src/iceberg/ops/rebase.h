#pragma once

#include <optional>

#include "iceberg/model/change.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

inline constexpr std::string_view kRebaseAppendsProperty = "firn.commit.rebase-appends";

// If the change is one append that others overtook, writes it again on the branch's head, under the same snapshot id,
// and returns that. If that snapshot is in the table already, returns a change that does nothing. For anything else it
// returns nothing, and the change stands as it is.
//
// Fails with kConflict if another requirement does not hold, or the snapshot turns out to be more than an append.
std::optional<Change> RebaseAppend(FileIo& io, const TableMetadata& table, const Change& change);

}  // namespace firn::iceberg
