#pragma once

#include <memory>
#include <vector>

#include "iceberg/data/batches.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

struct WriteOptions {
  // For buffered rows and open files together, however many partitions there are. The rest go to $TMPDIR.
  size_t memory_bytes = 256 << 20;
  // Batches end with the columns _row_id and _last_updated_sequence_number, which are stored. For rewrites in
  // version 3.
  bool with_row_lineage = false;
};

// The current schema, with the columns that the options add.
Schema SchemaToWrite(const TableMetadata& table, const WriteOptions& options);

// Writes rows as Parquet data files, by the table's current schema, default spec, sort order and write properties.
// It commits nothing. If it dies before Finish has returned, it discards its files. After a failure it can only be
// destroyed. It waits for Arrow's CPU threads, so it must not be called on one of them.
class TableWriter {
 public:
  TableWriter(FileIo& io, const TableMetadata& table, const WriteOptions& options = {});
  ~TableWriter();

  // A batch of ToArrow(SchemaToWrite(...)). A null in a required column fails with kInvalid and its name.
  void Write(const Batch& batch);
  std::vector<DataFile> Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::iceberg
