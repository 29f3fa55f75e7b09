#include "iceberg/data/read/conversion.h"

#include <arrow/array/data.h>
#include <arrow/compute/cast.h>
#include <arrow/type_traits.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"

namespace firn::iceberg {
namespace {

using Form = arrow::Type;

// Fails rather than change a value.
Column Cast(const Column& column, const std::shared_ptr<arrow::DataType>& type) {
  if (column->type->Equals(*type)) return column;
  return Must(arrow::compute::Cast(column, type), Code::kCorrupt).array();
}

int64_t UnitsPerDay(arrow::TimeUnit::type unit) {
  int64_t units = 86'400;
  for (int step = arrow::TimeUnit::SECOND; step < unit; ++step) units *= 1000;
  return units;
}

Column Rescale(const Column& stored, int64_t stored_per_day, const Type& type) {
  const int64_t per_day = 86'400 * UnitsPerSecond(type);
  if (per_day == stored_per_day) return Relabel(stored, ToArrow(type));
  const bool narrow = stored->type->byte_width() == sizeof(int32_t);
  const std::shared_ptr<arrow::Buffer> buffer = Must(arrow::AllocateBuffer((stored->offset + stored->length) * 8));
  auto* scaled = buffer->mutable_data_as<int64_t>() + stored->offset;
  const int64_t factor = per_day / stored_per_day;
  const int64_t divisor = stored_per_day / per_day;
  for (int64_t row = 0; row < stored->length; ++row) {
    const int64_t value = narrow ? stored->GetValues<int32_t>(1)[row] : stored->GetValues<int64_t>(1)[row];
    if (divisor > 0) {
      scaled[row] = FloorDivide(value, divisor);
    } else if (__builtin_mul_overflow(value, factor, &scaled[row]) && stored->IsValid(row)) {
      Fail(Code::kCorrupt, "the {} value {} is out of range for {}", stored->type->ToString(), value, type.Name());
    }
  }
  Column result = Relabel(stored, ToArrow(type));
  result->buffers[1] = buffer;
  return result;
}

// Each of these gives null for a form that it does not know.

Column ConvertTime(const Column& stored, const Type& type) {
  const arrow::DataType& form = *stored->type;
  if (form.id() == Form::INT64) return Relabel(stored, ToArrow(type));
  if (type.kind == TypeKind::kTime) {
    if (!arrow::is_time(form.id())) return nullptr;
    return Rescale(stored, UnitsPerDay(static_cast<const arrow::TimeType&>(form).unit()), type);
  }
  if (form.id() == Form::DATE32) return Rescale(stored, 1, type);
  if (form.id() != Form::TIMESTAMP) return nullptr;
  return Rescale(stored, UnitsPerDay(static_cast<const arrow::TimestampType&>(form).unit()), type);
}

Column ConvertDecimal(const Column& stored, const Type& type) {
  if (!arrow::is_decimal(stored->type->id())) return nullptr;
  const auto& form = static_cast<const arrow::DecimalType&>(*stored->type);
  const bool fits = form.id() == Form::DECIMAL128 && form.scale() == type.scale && form.precision() <= type.precision;
  return fits ? Relabel(stored, ToArrow(type)) : Cast(stored, ToArrow(type));
}

Column ConvertBytes(const Column& stored, const Type& type) {
  const Form::type form = stored->type->id();
  if (!arrow::is_binary_like(form) && form != Form::FIXED_SIZE_BINARY) return nullptr;
  if (type.kind == TypeKind::kUuid || type.kind == TypeKind::kFixed) return Cast(stored, ToArrow(type));
  return Relabel(form == Form::FIXED_SIZE_BINARY ? Cast(stored, arrow::binary()) : stored, ToArrow(type));
}

Column Convert(const Column& stored, const Type& type) {
  using enum TypeKind;
  const Form::type form = stored->type->id();
  if (type.IsTimestamp()) return ConvertTime(stored, type);
  switch (type.kind) {
    case kBoolean:
      return form == Form::BOOL ? stored : nullptr;
    case kInt:
    case kLong:
      return arrow::is_integer(form) ? Cast(stored, ToArrow(type)) : nullptr;
    case kFloat:
      return form == Form::FLOAT || form == Form::HALF_FLOAT ? Cast(stored, ToArrow(type)) : nullptr;
    case kDouble:
      return arrow::is_floating(form) ? Cast(stored, ToArrow(type)) : nullptr;
    case kDecimal:
      return ConvertDecimal(stored, type);
    case kDate:
      return form == Form::DATE32 || form == Form::INT32 ? Relabel(stored, ToArrow(type)) : nullptr;
    case kTime:
      return ConvertTime(stored, type);
    case kString:
    case kUuid:
    case kFixed:
    case kBinary:
    case kGeometry:
    case kGeography:
      return ConvertBytes(stored, type);
    default:
      return nullptr;
  }
}

}  // namespace

Column ConvertPrimitive(const Column& stored, const Type& type) {
  Column converted = Convert(stored, type);
  if (!converted) FailToConvert(*stored->type, type);
  return converted;
}

Column Relabel(const Column& column, std::shared_ptr<arrow::DataType> type) {
  Column copy = column->Copy();
  copy->type = std::move(type);
  return copy;
}

void FailToConvert(const arrow::DataType& stored, const Type& type) {
  Fail(Code::kCorrupt, "it is stored as {}, which cannot be read as {}", Excerpt(stored.ToString()), type.Name());
}

}  // namespace firn::iceberg
