#pragma once

#include <optional>
#include <vector>

#include "iceberg/data/write/new_files.h"
#include "iceberg/data/write/parquet_file.h"

namespace firn::iceberg {

// Where all the partitions of one write put their files.
struct Destination {
  FileIo& io;
  NewFiles files;
  FileLayout layout;
  SpecId spec_id;
  std::optional<SortOrderId> sort_order_id;
  std::vector<DataFile> written;
};

// Writes one partition's rows in the order given, and begins another file each time the target size is reached.
class PartitionWriter {
 public:
  PartitionWriter(Destination& destination, Partition partition)
      : destination_(destination), partition_(std::move(partition)) {}

  // A batch of the stored schema.
  void Write(const Batch& batch);
  // The same for the partition's last rows. It ends the file.
  void WriteLast(const Batch& batch);
  // Frees its memory, but leaves the file open for more.
  void Pause();
  void EndFile();

 private:
  Destination& destination_;
  Partition partition_;
  Threading threading_ = Threading::kColumnsInParallel;
  std::string location_;
  std::unique_ptr<OutputFile> output_;
  std::optional<ParquetFile> file_;
};

}  // namespace firn::iceberg
