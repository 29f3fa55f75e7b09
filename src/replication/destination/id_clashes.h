#pragma once

#include "iceberg/model/file_io.h"
#include "iceberg/model/table_metadata.h"

// A source that removes its latest schema or spec gives that id to the next one, while snapshots that only the replica
// keeps may still mean the old by it.
namespace firn::replication {

// Gives such schemas of the replica other ids. Returns whether there were any.
bool RenumberSchemas(iceberg::TableMetadata& replica, const iceberg::TableMetadata& source);

// A spec's id is written in manifests, so this fails with kInvalid if one of those is in use.
void CheckSpecs(iceberg::FileIo& files, const iceberg::TableMetadata& replica, const iceberg::TableMetadata& source);

}  // namespace firn::replication
