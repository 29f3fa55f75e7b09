#pragma once

#include <optional>
#include <string>

#include "maintenance/subject.h"

// Compares the index of references with all that a warehouse's own bucket holds.
namespace firn::maintenance {

// The key of a file that a snapshot needs and that is not there. Its writer may have spelt it in a way that nothing
// here foresees, so the file could be any of those that pass for never committed.
std::optional<std::string> FindMissingFile(const Subject& subject);

// Whether a client has deleted a dropped table's metadata file, and all that its snapshots need. That is how Spark
// purges.
bool WasEmptiedByClient(const Subject& subject, const catalog::TableRecord& table);

}  // namespace firn::maintenance
