#include "iceberg/data/rewrite/merged_metrics.h"

#include "iceberg/data/write/bounds.h"
#include "iceberg/data/write/stored_schema.h"

namespace firn::iceberg {
namespace {

using Parts = std::vector<const ColumnMetrics*>;

std::optional<int64_t> Sum(const Parts& parts, std::optional<int64_t> ColumnMetrics::* count) {
  int64_t sum = 0;
  for (const ColumnMetrics* part : parts) {
    const int64_t value = (part->*count).value_or(-1);
    if (value < 0 || __builtin_add_overflow(sum, value, &sum)) return std::nullopt;
  }
  return sum;
}

bool HasOnlyNullsAndNans(const ColumnMetrics& part) {
  if (!part.value_count || !part.null_count || *part.value_count < 0 || *part.null_count < 0) return false;
  return *part.value_count - *part.null_count == part.nan_count.value_or(0);
}

// Null if there is none. A bound replaces another if it compares to it as `beyond`.
Value Outermost(const Parts& parts, std::optional<std::string> ColumnMetrics::* bound, const Type& type,
                std::strong_ordering beyond) {
  Value outermost;
  for (const ColumnMetrics* part : parts) {
    if (HasOnlyNullsAndNans(*part)) continue;
    const std::optional<std::string>& bytes = part->*bound;
    const std::optional<Value> value = bytes ? FromBytes(*bytes, type) : std::nullopt;
    if (!value || IsNan(*value)) return {};
    if (IsNull(outermost) || Compare(*value, outermost) == beyond) outermost = *value;
  }
  return outermost;
}

void MergeBounds(const Parts& parts, const Type& type, size_t length, ColumnMetrics& merged) {
  if (length == 0 || type.kind == TypeKind::kVariant || type.IsGeospatial()) return;
  const Value least = Outermost(parts, &ColumnMetrics::lower_bound, type, std::strong_ordering::less);
  const Value greatest = Outermost(parts, &ColumnMetrics::upper_bound, type, std::strong_ordering::greater);
  if (!IsNull(least)) merged.lower_bound = LowerBound(least, type, length);
  if (!IsNull(greatest)) merged.upper_bound = UpperBound(greatest, type, length);
}

}  // namespace

std::vector<ColumnMetrics> MergeMetrics(const std::vector<DataFile>& parts, const Schema& schema,
                                        const MetricsModes& modes) {
  std::vector<ColumnMetrics> metrics;
  for (const auto& [id, mode] : modes) {
    Parts columns;
    for (const DataFile& part : parts) columns.push_back(part.MetricsOf(id));
    if (std::ranges::count(columns, nullptr) > 0) continue;
    ColumnMetrics& merged = metrics.emplace_back(id, Sum(columns, &ColumnMetrics::size_bytes));
    if (FindColumn(schema, id).empty()) continue;  // See MetricsCollector.
    merged.value_count = Sum(columns, &ColumnMetrics::value_count);
    merged.null_count = Sum(columns, &ColumnMetrics::null_count);
    merged.nan_count = Sum(columns, &ColumnMetrics::nan_count);
    MergeBounds(columns, schema.Find(id)->type, mode.bound_length, merged);
  }
  return metrics;
}

}  // namespace firn::iceberg
