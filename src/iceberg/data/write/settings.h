#pragma once

#include <map>
#include <memory>
#include <set>

#include "iceberg/model/table_metadata.h"

namespace parquet {
class WriterProperties;
}

// A table's write properties, read and checked. A value that cannot be honoured fails with kInvalid and the name.
namespace firn::iceberg {

inline constexpr std::string_view kWriteFormatProperty = "write.format.default";

struct ParquetSettings {
  std::shared_ptr<parquet::WriterProperties> encoding;
  int64_t target_file_bytes = 0;
  int64_t row_group_bytes = 0;
};

// Only the columns given can have bloom filters.
ParquetSettings ReadParquetSettings(const StringMap& properties, const std::vector<Field>& columns = {},
                                    const std::set<FieldId>& without_dictionary = {});
// The property that names a format must be absent or say Parquet, and the table must not be encrypted.
void CheckWritesPlainParquet(const StringMap& properties, std::string_view format_property);

// What a manifest records of a column, beside its counts.
struct MetricsMode {
  static constexpr size_t kWhole = SIZE_MAX;
  size_t bound_length = kWhole;  // In code points or bytes. 0 for no bounds.
};

// Nothing is recorded of a column that is absent.
using MetricsModes = std::map<FieldId, MetricsMode>;

MetricsModes ReadMetricsModes(const TableMetadata& table, const std::vector<Field>& columns);

}  // namespace firn::iceberg
