#pragma once

#include <memory>

#include "iceberg/data/batches.h"
#include "platform/base/stream.h"

namespace firn::iceberg {

struct AvroBatches {
  std::shared_ptr<arrow::Schema> schema;  // The file's own, in the forms of arrow_types.h, with the ids that it has.
  std::unique_ptr<BatchSource> batches;
};

// Streams an Avro data file, all columns and all rows. Fails with kCorrupt.
AvroBatches OpenAvroBatches(std::shared_ptr<const RandomAccess> file);

}  // namespace firn::iceberg
