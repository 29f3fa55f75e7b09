#include "iceberg/data/arrow_types.h"

#include <arrow/array.h>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include <cstring>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr const char* kFieldIdKey = "PARQUET:field_id";

arrow::FieldVector ToArrow(const std::vector<Field>& fields) {
  arrow::FieldVector converted;
  converted.reserve(fields.size());
  for (const Field& field : fields) converted.push_back(iceberg::ToArrow(field));
  return converted;
}

template <typename T>
T Raw(const arrow::Array& array, int64_t row) {
  return array.data()->GetValues<T>(1)[row];
}

}  // namespace

std::shared_ptr<arrow::DataType> ToArrow(const Type& type) {
  using enum TypeKind;
  switch (type.kind) {
    case kUnknown:
      return arrow::null();
    case kBoolean:
      return arrow::boolean();
    case kInt:
      return arrow::int32();
    case kLong:
      return arrow::int64();
    case kFloat:
      return arrow::float32();
    case kDouble:
      return arrow::float64();
    case kDecimal:
      return arrow::decimal128(type.precision, type.scale);
    case kDate:
      return arrow::date32();
    case kTime:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case kTimestampTz:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case kTimestampNs:
      return arrow::timestamp(arrow::TimeUnit::NANO);
    case kTimestampTzNs:
      return arrow::timestamp(arrow::TimeUnit::NANO, "UTC");
    case kString:
      return arrow::utf8();
    case kUuid:
      return arrow::fixed_size_binary(16);
    case kFixed:
      return arrow::fixed_size_binary(type.length);
    case kBinary:
    case kGeometry:
    case kGeography:
      return arrow::binary();
    case kVariant:
      return arrow::struct_(
          {arrow::field("metadata", arrow::binary(), false), arrow::field("value", arrow::binary(), false)});
    case kStruct:
      return arrow::struct_(ToArrow(type.fields));
    case kList:
      return arrow::list(ToArrow(type.fields.at(0)));
    case kMap:
      break;
  }
  return std::make_shared<arrow::MapType>(ToArrow(type.fields.at(0)), ToArrow(type.fields.at(1)));
}

std::shared_ptr<arrow::Field> ToArrow(const Field& field) {
  return arrow::field(field.name, ToArrow(field.type), !field.required,
                      arrow::key_value_metadata({kFieldIdKey}, {std::to_string(field.id.value)}));
}

std::shared_ptr<arrow::Schema> ToArrow(const Schema& schema) { return arrow::schema(ToArrow(schema.fields)); }

std::optional<FieldId> FieldIdOf(const arrow::Field& field) {
  const int index = field.metadata() ? field.metadata()->FindKey(kFieldIdKey) : -1;
  const int32_t id = index < 0 ? -1 : ParseInteger<int32_t>(field.metadata()->value(index)).value_or(-1);
  return id < 0 ? std::nullopt : std::optional(FieldId(id));
}

Value ValueAt(const arrow::Array& array, int64_t row) {
  if (array.IsNull(row)) return {};
  switch (array.type_id()) {
    case arrow::Type::BOOL:
      return static_cast<const arrow::BooleanArray&>(array).Value(row);
    case arrow::Type::INT32:
    case arrow::Type::DATE32:
      return int64_t{Raw<int32_t>(array, row)};
    case arrow::Type::INT64:
    case arrow::Type::TIME64:
    case arrow::Type::TIMESTAMP:
      return Raw<int64_t>(array, row);
    case arrow::Type::FLOAT:
      return double{Raw<float>(array, row)};
    case arrow::Type::DOUBLE:
      return Raw<double>(array, row);
    case arrow::Type::DECIMAL128: {
      Int128 unscaled = 0;
      std::memcpy(&unscaled, static_cast<const arrow::Decimal128Array&>(array).GetValue(row), sizeof unscaled);
      return unscaled;
    }
    case arrow::Type::FIXED_SIZE_BINARY:
      return static_cast<const arrow::FixedSizeBinaryArray&>(array).GetString(row);
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return static_cast<const arrow::BinaryArray&>(array).GetString(row);
    default:
      Fail(Code::kInternal, "{} is not the form of a primitive Iceberg type", array.type()->ToString());
  }
}

}  // namespace firn::iceberg
