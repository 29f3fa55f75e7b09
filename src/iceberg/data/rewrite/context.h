#pragma once

#include <vector>

#include "iceberg/data/rewrite.h"
#include "iceberg/data/rewrite/thrift.h"
#include "iceberg/data/write/parquet_file.h"

namespace firn::iceberg {

// What all the steps of one rewrite go by. Any thread may read it.
struct RewriteContext {
  RewriteContext(FileIo& files, const TableMetadata& metadata, const std::vector<FileTask>& inputs,
                 const RewriteOptions& given);

  // With 0, it only gives the caller a chance to stop the rewrite.
  void Report(int64_t rows) const {
    if (options.on_progress) options.on_progress(rows);
  }

  FileIo& io;
  const TableMetadata& table;
  const std::vector<FileTask>& tasks;
  const RewriteOptions& options;
  Schema schema;  // With the columns of row lineage, in version 3.
  FileLayout layout;
  ThriftStruct empty_footer;
  int64_t memory_bytes;
  size_t encoders;      // How many pieces are made at once.
  int64_t piece_rows;   // What a piece should have, at most.
  int64_t piece_bytes;  // Likewise, once it is encoded.
};

}  // namespace firn::iceberg
