#include "iceberg/data/write/metrics.h"

#include <arrow/array/array_base.h>
#include <arrow/util/bit_run_reader.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <cmath>

#include "iceberg/data/write/bounds.h"

namespace firn::iceberg {
namespace {

using Column = MetricsCollector::Column;

void ListColumns(const std::vector<Field>& fields, const MetricsModes& modes, ColumnPath path, bool repeated, int& leaf,
                 std::vector<Column>& columns) {
  path.push_back(0);
  for (const Field& field : fields) {
    if (field.type.IsNested()) {
      ListColumns(field.type.fields, modes, path, repeated || field.type.kind != TypeKind::kStruct, leaf, columns);
    } else {
      if (const auto mode = modes.find(field.id); mode != modes.end() && field.type.kind != TypeKind::kUnknown) {
        columns.push_back({&field, mode->second, repeated ? ColumnPath() : path, leaf});
      }
      leaf += field.type.kind == TypeKind::kVariant ? 2 : 1;
    }
    ++path.back();
  }
}

void Widen(Column& column, const Value& value) {
  if (IsNull(column.least) || std::is_lt(Compare(value, column.least))) column.least = value;
  if (IsNull(column.greatest) || std::is_gt(Compare(value, column.greatest))) column.greatest = value;
}

template <typename Real>
void MeasureReals(const arrow::Array& array, Column& column) {
  const Real* values = array.data()->GetValues<Real>(1);
  Real least = std::numeric_limits<Real>::infinity();
  Real greatest = -least;
  int64_t nans = 0;
  arrow::internal::VisitSetBitRunsVoid(
      array.null_bitmap_data(), array.offset(), array.length(), [&](int64_t first, int64_t count) {
        for (const Real value : std::span(values + first, static_cast<size_t>(count))) {
          nans += std::isnan(value) ? 1 : 0;
          if (value < least || (value == least && std::signbit(value))) least = value;
          if (value > greatest || (value == greatest && !std::signbit(value))) greatest = value;
        }
      });
  column.nan_count += nans;
  if (least > greatest) return;
  Widen(column, double{least});
  Widen(column, double{greatest});
}

std::optional<Value> FromStatistic(std::string_view bytes, const Type& type, parquet::Type::type physical) {
  if (type.kind != TypeKind::kDecimal || physical == parquet::Type::FIXED_LEN_BYTE_ARRAY) return FromBytes(bytes, type);
  // Such a decimal is little-endian.
  return FromBytes(std::string(bytes.rbegin(), bytes.rend()), type);
}

// False if the chunk has values but no bounds, as when they are too long for a footer.
bool WidenByChunk(Column& column, const parquet::ColumnChunkMetaData& chunk) {
  const std::shared_ptr<parquet::EncodedStatistics> statistics = chunk.encoded_statistics();
  if (!statistics) return false;
  if (statistics->has_null_count && statistics->null_count == chunk.num_values()) return true;
  if (!statistics->has_min || !statistics->has_max) return false;
  Widen(column, FromStatistic(statistics->min(), column.field->type, chunk.type()).value());
  Widen(column, FromStatistic(statistics->max(), column.field->type, chunk.type()).value());
  return true;
}

ColumnMetrics MetricsOf(Column column, const parquet::FileMetaData& footer) {
  const Type& type = column.field->type;
  const bool is_variant = type.kind == TypeKind::kVariant;
  bool bounded = !column.path.empty() && column.mode.bound_length > 0 && !is_variant && !type.IsGeospatial();
  int64_t size_bytes = 0;
  for (int index = 0; index < footer.num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = footer.RowGroup(index);
    const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group->ColumnChunk(column.leaf);
    size_bytes += chunk->total_compressed_size();
    if (is_variant) size_bytes += group->ColumnChunk(column.leaf + 1)->total_compressed_size();
    if (bounded && !type.IsFloatingPoint()) bounded = WidenByChunk(column, *chunk);
  }

  ColumnMetrics metrics{.id = column.field->id, .size_bytes = size_bytes};
  if (column.path.empty()) return metrics;
  metrics.value_count = footer.num_rows();
  metrics.null_count = column.null_count;
  if (type.IsFloatingPoint()) metrics.nan_count = column.nan_count;
  if (bounded && !IsNull(column.least)) {
    metrics.lower_bound = LowerBound(column.least, type, column.mode.bound_length);
    metrics.upper_bound = UpperBound(column.greatest, type, column.mode.bound_length);
  }
  return metrics;
}

}  // namespace

MetricsCollector::MetricsCollector(const StoredSchema& stored, const MetricsModes& modes) {
  int leaf = 0;
  ListColumns(stored.schema().fields, modes, {}, false, leaf, columns_);
}

void MetricsCollector::Observe(const Batch& batch) {
  for (Column& column : columns_) {
    if (column.path.empty()) continue;
    const std::shared_ptr<arrow::Array> array = ColumnAt(batch, column.path);
    column.null_count += array->null_count();
    if (column.field->type.kind == TypeKind::kFloat) MeasureReals<float>(*array, column);
    if (column.field->type.kind == TypeKind::kDouble) MeasureReals<double>(*array, column);
  }
}

std::vector<ColumnMetrics> MetricsCollector::Finish(const parquet::FileMetaData& footer) const {
  std::vector<ColumnMetrics> metrics;
  metrics.reserve(columns_.size());
  for (const Column& column : columns_) metrics.push_back(MetricsOf(column, footer));
  std::ranges::sort(metrics, {}, &ColumnMetrics::id);
  return metrics;
}

}  // namespace firn::iceberg
