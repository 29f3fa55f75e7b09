#pragma once

#include <string>
#include <vector>

#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"
#include "iceberg/model/position_set.h"

namespace firn::iceberg {

// Checks the blob's length, magic, CRC and cardinality. Fails with kCorrupt and the location.
PositionSet ReadDeletionVector(FileIo& io, const DataFile& vector);

struct NewVector {
  std::string data_path;
  SpecId spec_id;  // Those of the data file.
  Partition partition;
  PositionSet positions;
};

// Writes one Puffin file, and returns a description of each vector in it, in the same order.
std::vector<DataFile> WriteDeletionVectors(FileIo& io, const std::string& location,
                                           const std::vector<NewVector>& vectors);

}  // namespace firn::iceberg
