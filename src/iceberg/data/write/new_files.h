#pragma once

#include <memory>
#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/partitioning.h"

namespace firn::iceberg {

// Names the files of one write, and discards them all unless it comes to Keep.
class NewFiles {
 public:
  NewFiles(FileIo& io, const TableMetadata& table);
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles();

  // In the table's data folder, or the partition's below it. `ending` is such as ".parquet".
  std::string Name(std::string_view ending);
  std::string Name(SpecId spec, const Partition& partition, std::string_view ending);

  // Closes it by the time Keep returns. Closing is mostly waiting for a disk, so small files are closed together.
  void Close(std::unique_ptr<OutputFile> output, int64_t size_bytes);
  void Keep();

 private:
  std::string NameIn(const std::string& folder, std::string_view ending);
  void CloseWaiting();

  FileIo& io_;
  TableMetadata table_;
  std::string write_id_;
  std::vector<std::string> locations_;
  std::vector<std::unique_ptr<OutputFile>> waiting_;
  int64_t waiting_bytes_ = 0;
};

}  // namespace firn::iceberg
