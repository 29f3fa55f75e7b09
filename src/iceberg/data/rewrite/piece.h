#pragma once

#include <vector>

#include "iceberg/data/rewrite/encoded_file.h"
#include "iceberg/data/rewrite/move_log.h"
#include "iceberg/model/data_file.h"

namespace firn::iceberg {

// Encoded rows of one partition that go into an output as they are: a whole input, or a file made in memory.
struct Piece {
  EncodedFile encoded;
  DataFile description;  // Its partition, count, size and metrics.
  std::vector<OriginRun> origins;
  int64_t rows_done = 0;  // How far it takes the rewrite, so with the rows that were dropped on the way.
};

}  // namespace firn::iceberg
