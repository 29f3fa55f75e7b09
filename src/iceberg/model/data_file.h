#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/partitioning.h"

namespace firn::iceberg {

enum class Content { kData = 0, kPositionDeletes = 1, kEqualityDeletes = 2 };
enum class FileFormat { kParquet, kOrc, kAvro, kPuffin };

// What is absent is unknown, never zero.
struct ColumnMetrics {
  FieldId id;
  std::optional<int64_t> size_bytes;
  std::optional<int64_t> value_count;  // Nulls and NaNs included.
  std::optional<int64_t> null_count;
  std::optional<int64_t> nan_count;
  std::optional<std::string> lower_bound;  // See ToBytes.
  std::optional<std::string> upper_bound;

  bool operator==(const ColumnMetrics&) const = default;
};

// A data file, a delete file or a deletion vector.
struct DataFile {
  Content content = Content::kData;
  std::string path;
  FileFormat format = FileFormat::kParquet;
  SpecId spec_id;
  Partition partition;
  int64_t record_count = 0;
  int64_t size_bytes = 0;
  std::vector<ColumnMetrics> metrics;  // Ordered by id.
  std::optional<std::string> key_metadata;
  std::vector<int64_t> split_offsets;
  std::vector<FieldId> equality_ids;
  std::optional<SortOrderId> sort_order_id;
  std::optional<int64_t> first_row_id;
  std::optional<std::string> referenced_data_file;
  std::optional<int64_t> content_offset;
  std::optional<int64_t> content_size_bytes;

  bool IsVector() const { return format == FileFormat::kPuffin; }
  // Several vectors share one Puffin file, so its path alone does not tell them apart.
  std::string Identity() const { return IsVector() ? path + "#" + std::to_string(content_offset.value_or(0)) : path; }

  const ColumnMetrics* MetricsOf(FieldId id) const {
    const auto found = std::ranges::lower_bound(metrics, id, {}, &ColumnMetrics::id);
    return found != metrics.end() && found->id == id ? &*found : nullptr;
  }
};

// The specification's reserved columns.
inline constexpr FieldId kFilePathColumn{2'147'483'646};             // _file
inline constexpr FieldId kPositionColumn{2'147'483'645};             // _pos
inline constexpr FieldId kDeletedPathColumn{2'147'483'546};          // file_path, in a position delete file
inline constexpr FieldId kDeletedPositionColumn{2'147'483'545};      // pos, likewise
inline constexpr FieldId kRowIdColumn{2'147'483'540};                // _row_id
inline constexpr FieldId kLastUpdatedSequenceColumn{2'147'483'539};  // _last_updated_sequence_number

}  // namespace firn::iceberg
