#pragma once

#include <string>

#include "iceberg/model/change.h"

// Changes to branches and tags. Each fails with kInvalid if it makes no sense for the table, and requires at its
// commit that the ref has not moved.
namespace firn::iceberg {

// From the snapshot back through its parents, as far as they are retained.
std::vector<const Snapshot*> Ancestry(const TableMetadata& table, SnapshotId head);

// A snapshot id, or the name of a branch or tag.
SnapshotId ResolveSnapshot(const TableMetadata& table, std::string_view id_or_ref);
// The one that was current at that time.
SnapshotId SnapshotAsOf(const TableMetadata& table, int64_t timestamp_ms);

// Moves the branch to any retained snapshot, so a rollback can itself be undone. It keeps its retention.
Change RollBack(const TableMetadata& table, const std::string& branch, SnapshotId to);
Change CreateRef(const TableMetadata& table, const std::string& name, const SnapshotRef& ref);
Change DropRef(const TableMetadata& table, const std::string& name);

}  // namespace firn::iceberg
