#pragma once

#include "iceberg/data/batches.h"
#include "platform/base/file.h"

namespace firn::iceberg {

// A new file in $TMPDIR. It has no name, so it goes even if the process is killed.
File OpenNamelessFile();

// Batches of one schema, put aside in a nameless file.
class SpillFile {
 public:
  struct Block {
    uint64_t offset = 0;
    int64_t size_bytes = 0;
  };

  explicit SpillFile(std::shared_ptr<arrow::Schema> schema);

  Block Write(const Batch& batch);
  Batch Read(const Block& block) const;

 private:
  std::shared_ptr<arrow::Schema> schema_;
  File file_;
  uint64_t size_bytes_ = 0;
};

}  // namespace firn::iceberg
