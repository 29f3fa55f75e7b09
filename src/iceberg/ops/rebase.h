#pragma once

#include <optional>

#include "iceberg/model/change.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

inline constexpr std::string_view kRebaseAppendsProperty = "firn.commit.rebase-appends";

// If the change only appends and others overtook it, writes its snapshots again on the branch's head, under the same
// ids, and returns that. The others must all be Firn's maintenance, unless the table has the property. For a replay it
// returns a change that does nothing. For anything else it returns nothing, and the change stands as it is. It opens no
// file unless it is to rebase.
//
// Fails with kConflict if another requirement does not hold, or a snapshot turns out to be more than an append.
std::optional<Change> RebaseAppend(FileIo& io, const TableMetadata& table, const Change& change);

}  // namespace firn::iceberg
