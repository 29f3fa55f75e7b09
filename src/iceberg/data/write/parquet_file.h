#pragma once

#include <memory>

#include "iceberg/data/write/parquet_schema.h"
#include "iceberg/data/write/settings.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/file_io.h"

namespace firn::iceberg {

// What the files of one write have in common.
struct FileLayout {
  FileLayout(const Schema& schema, ParquetSettings parquet_settings, MetricsModes metrics_modes)
      : stored(schema),
        root(ToParquet(stored)),
        settings(std::move(parquet_settings)),
        modes(std::move(metrics_modes)) {}

  StoredSchema stored;
  std::shared_ptr<parquet::schema::GroupNode> root;
  ParquetSettings settings;
  MetricsModes modes;
};

// Handing columns to other threads costs more than encoding a few rows.
enum class Threading { kOnThisThread, kColumnsInParallel };

// Encodes one Parquet file. Only the open row group is in memory, compressed.
class ParquetFile {
 public:
  // Both must outlive it. It never closes the output.
  ParquetFile(const FileLayout& layout, OutputFile& output, Threading threading);
  ~ParquetFile();

  // A batch of the stored schema.
  void Write(const Batch& batch);
  // Writes out what is in memory.
  void EndRowGroup();
  // Whether the file has about reached its target size. Finding out may end the row group.
  bool IsFull();
  // About what has been encoded, with what is still in memory.
  int64_t EstimatedBytes() const;
  // Writes the footer. The result has the counts, the size, the metrics and the split offsets.
  DataFile Finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace firn::iceberg
