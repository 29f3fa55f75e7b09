#include "iceberg/ops/ranges.h"

#include "iceberg/model/calendar.h"

namespace firn::iceberg {
namespace {

void SetBounds(ColumnRange& range, const std::optional<std::string>& lower, const std::optional<std::string>& upper,
               const Type& type) {
  if (lower) range.lower = FromBytes(*lower, type);
  if (upper) range.upper = FromBytes(*upper, type);
  // Dropped here, while they still show that they are wrong: narrowing could hide it.
  const bool inverted = range.lower && range.upper && Compare(*range.lower, *range.upper) > 0;
  if (inverted || (range.lower && IsNan(*range.lower)) || (range.upper && IsNan(*range.upper))) {
    range.lower.reset();
    range.upper.reset();
  }
}

// The first date or timestamp of that year, month, day or hour.
std::optional<int64_t> StartOf(TransformKind unit, int64_t count, const Type& source) {
  if (unit == TransformKind::kHour) {
    int64_t start = 0;
    return __builtin_mul_overflow(count, 3600 * UnitsPerSecond(source), &start) ? std::nullopt : std::optional(start);
  }
  std::optional<int64_t> days = count;
  if (unit != TransformKind::kDay) {
    const int64_t months = unit == TransformKind::kYear ? count * 12 : count;
    const int64_t years = FloorDivide(months, 12);
    days = DayOfDate({1970 + years, static_cast<int>(months - (years * 12)) + 1, 1});
  }
  return days && source.IsTimestamp() ? StartOfDay(*days, source) : days;
}

std::optional<int64_t> CountIn(const std::optional<Value>& bound) {
  const auto* count = bound ? std::get_if<int64_t>(&*bound) : nullptr;
  return count != nullptr && std::in_range<int32_t>(*count) ? std::optional(*count) : std::nullopt;
}

void UndoTimeTransform(TransformKind unit, const Type& source, ColumnRange& range) {
  const std::optional<int64_t> first = CountIn(range.lower);
  const std::optional<int64_t> last = CountIn(range.upper);
  // Iceberg's Java library once rounded times before 1970 up, and such files are still about.
  range.lower = first ? StartOf(unit, *first <= 0 ? *first - 1 : *first, source) : std::nullopt;
  const std::optional<int64_t> next = last ? StartOf(unit, *last + 1, source) : std::nullopt;
  range.upper = next && *next > INT64_MIN ? std::optional<Value>(*next - 1) : std::nullopt;
}

void UndoTruncate(int32_t width, const Type& source, ColumnRange& range) {
  if (!range.upper) return;
  Value& upper = *range.upper;
  if (auto* decimal = std::get_if<Int128>(&upper)) {
    if (__builtin_add_overflow(*decimal, width - 1, decimal)) range.upper.reset();
  } else if (auto* number = std::get_if<int64_t>(&upper)) {
    // In Java, truncating one of the lowest numbers wraps round to the highest, or to those of an int before promotion.
    const bool may_have_wrapped = *number > INT64_MAX - width || (*number <= INT32_MAX && *number > INT32_MAX - width);
    if (may_have_wrapped) range.lower.reset();
    if (__builtin_add_overflow(*number, width - 1, number)) range.upper.reset();
  } else if (auto* text = std::get_if<std::string>(&upper); text != nullptr && source.kind == TypeKind::kString) {
    *text += '\xFF';  // Above every continuation in UTF-8.
  } else {
    range.upper.reset();
  }
}

}  // namespace

ColumnRange RangeInFile(const DataFile& file, const Field& column) {
  ColumnRange range{.may_have_nan = column.type.IsFloatingPoint()};
  const ColumnMetrics* metrics = file.MetricsOf(column.id);
  if (metrics == nullptr) return range;
  // Some writers do not count the rows in which an enclosing struct is null.
  range.may_have_null =
      metrics->null_count != 0 || metrics->value_count.value_or(file.record_count) != file.record_count;
  range.may_have_nan = range.may_have_nan && metrics->nan_count != 0;
  const Int128 special = Int128{metrics->null_count.value_or(0)} + metrics->nan_count.value_or(0);
  range.may_have_other = special != file.record_count;
  SetBounds(range, metrics->lower_bound, metrics->upper_bound, column.type);
  return range;
}

ColumnRange RangeInManifest(const ManifestFile& manifest, size_t field_index, const Type& type) {
  if (field_index >= manifest.partitions.size()) return {};
  const PartitionSummary& summary = manifest.partitions[field_index];
  ColumnRange range{summary.contains_null, type.IsFloatingPoint() && summary.contains_nan.value_or(true)};
  SetBounds(range, summary.lower_bound, summary.upper_bound, type);
  return range;
}

ColumnRange RangeBeforeTransform(const Transform& transform, const Type& source, ColumnRange transformed) {
  switch (transform.kind) {
    case TransformKind::kVoid:
    case TransformKind::kUnknown:
      return {};
    case TransformKind::kIdentity:
      break;
    case TransformKind::kBucket:
      transformed.lower.reset();
      transformed.upper.reset();
      break;
    case TransformKind::kTruncate:
      UndoTruncate(transform.argument, source, transformed);
      break;
    default:
      UndoTimeTransform(transform.kind, source, transformed);
  }
  return transformed;
}

void Narrow(ColumnRange& range, ColumnRange other) {
  range.may_have_null = range.may_have_null && other.may_have_null;
  range.may_have_nan = range.may_have_nan && other.may_have_nan;
  range.may_have_other = range.may_have_other && other.may_have_other;
  if (other.lower && (!range.lower || Compare(*other.lower, *range.lower) > 0)) range.lower = std::move(other.lower);
  if (other.upper && (!range.upper || Compare(*other.upper, *range.upper) < 0)) range.upper = std::move(other.upper);
}

}  // namespace firn::iceberg
