#pragma once

#include <string>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"

// Proves that a file can be read. Each fails, naming the file, if it cannot.
namespace firn::iceberg {

// Decodes a data file, delete file or vector, which must hold as many rows as its entry says unless that is -1.
// Returns how many it holds.
int64_t ReadThrough(FileIo& io, const TableMetadata& table, const ManifestEntry& entry);

void ReadThroughStatistics(FileIo& io, const std::string& location);
void ReadThroughPartitionStatistics(FileIo& io, const std::string& location);

}  // namespace firn::iceberg
