#pragma once

#include <vector>

#include "iceberg/data/write/settings.h"
#include "iceberg/data/write/stored_schema.h"
#include "iceberg/model/data_file.h"

namespace parquet {
class FileMetaData;
}

namespace firn::iceberg {

// Gathers one file's column metrics. Sizes and most bounds come from its footer. Nulls are counted here, and
// floating-point columns are measured here, because Parquet counts no NaNs and does not tell -0.0 from 0.0.
//
// A field inside a list or map gets only its size: engines would take its counts and bounds for those of rows.
class MetricsCollector {
 public:
  // The schema must outlive it.
  MetricsCollector(const StoredSchema& stored, const MetricsModes& modes);

  void Observe(const Batch& batch);
  std::vector<ColumnMetrics> Finish(const parquet::FileMetaData& footer) const;

  struct Column {
    const Field* field = nullptr;
    MetricsMode mode;
    ColumnPath path;  // Empty inside a list or map.
    int leaf = 0;     // Its index among Parquet's columns; the first of two for a variant.
    int64_t null_count = 0;
    int64_t nan_count = 0;
    Value least;
    Value greatest;
  };

 private:
  std::vector<Column> columns_;
};

}  // namespace firn::iceberg
