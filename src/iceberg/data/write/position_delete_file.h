#pragma once

#include <string>

#include "iceberg/data/batches.h"
#include "iceberg/data/write/parquet_file.h"
#include "iceberg/model/position_set.h"

namespace firn::iceberg {

// Encodes one position delete file. Rows must come sorted by path and position.
class PositionDeleteFile {
 public:
  // It never closes the output, which must outlive it.
  PositionDeleteFile(const ParquetSettings& settings, OutputFile& output);

  void Write(const Batch& rows);
  void Write(const std::string& data_path, const PositionSet& positions, int64_t data_rows);
  DataFile Finish(const std::string& location, SpecId spec, const Partition& partition);

 private:
  FileLayout layout_;
  ParquetFile file_;
};

// The one data file that a position delete file or vector is known to be about.
std::optional<std::string> SoleDataFileOf(const DataFile& deletes);

}  // namespace firn::iceberg
