#include "iceberg/codec/avro/schema_text.h"

#include <set>

#include "iceberg/codec/avro/values.h"
#include "platform/base/error.h"
#include "platform/base/text.h"

namespace firn::iceberg::avro {
namespace {

// Avro allows ASCII letters, underscores and, after the start, digits. Readers go by the id.
std::string ValidName(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string valid = name.empty() || is_digit(name.front()) ? "_" : "";
  for (const char c : name) {
    const bool allowed = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
    valid += allowed ? std::string(1, c) : fmt::format("_x{:X}", static_cast<uint8_t>(c));
  }
  return valid;
}

// Named after the field, as a name may be defined only once.
std::string FixedType(const Field& field, size_t size, std::string_view annotations = {}) {
  return fmt::format(R"({{"type":"fixed","name":"fixed_{}","size":{}{}}})", static_cast<uint32_t>(field.id.value), size,
                     annotations);
}

std::string TimestampType(std::string_view unit, bool zoned) {
  return fmt::format(R"({{"type":"long","logicalType":"timestamp-{}","adjust-to-utc":{}}})", unit, zoned);
}

std::string PrimitiveType(const Field& field) {
  using enum TypeKind;
  const Type& type = field.type;
  switch (type.kind) {
    case kBoolean:
    case kInt:
    case kLong:
    case kFloat:
    case kDouble:
    case kString:
      return fmt::format(R"("{}")", type.Name());
    case kDecimal:
      return FixedType(
          field, DecimalWidth(type.precision),
          fmt::format(R"(,"logicalType":"decimal","precision":{},"scale":{})", type.precision, type.scale));
    case kDate:
      return R"({"type":"int","logicalType":"date"})";
    case kTime:
      return R"({"type":"long","logicalType":"time-micros"})";
    case kTimestamp:
    case kTimestampTz:
      return TimestampType("micros", type.kind == kTimestampTz);
    case kTimestampNs:
    case kTimestampTzNs:
      return TimestampType("nanos", type.kind == kTimestampTzNs);
    case kUuid:
      return FixedType(field, kUuidBytes, R"(,"logicalType":"uuid")");
    case kFixed:
      return FixedType(field, static_cast<size_t>(type.length));
    case kUnknown:  // Always null, and every reader takes an optional int.
      return std::string(kIntType);
    default:
      return std::string(kBytesType);
  }
}

}  // namespace

std::string RequiredField(int32_t id, std::string_view name, std::string_view type) {
  return fmt::format(R"({{"name":"{}","type":{},"field-id":{}}})", name, type, id);
}

std::string OptionalField(int32_t id, std::string_view name, std::string_view type) {
  return fmt::format(R"({{"name":"{}","type":["null",{}],"default":null,"field-id":{}}})", name, type, id);
}

std::string RecordType(std::string_view name, const std::vector<std::string>& fields) {
  return fmt::format(R"({{"type":"record","name":"{}","fields":[{}]}})", name, Join(fields, ","));
}

std::string ListType(int32_t element_id, std::string_view type) {
  return fmt::format(R"({{"type":"array","items":{},"element-id":{}}})", type, element_id);
}

std::string IntMapType(int32_t key_id, int32_t value_id, std::string_view value_type) {
  const std::string entry =
      RecordType(fmt::format("k{}_v{}", key_id, value_id),
                 {RequiredField(key_id, "key", kIntType), RequiredField(value_id, "value", value_type)});
  return fmt::format(R"({{"type":"array","items":{},"logicalType":"map"}})", entry);
}

std::string TupleType(std::string_view name, const std::vector<Field>& fields) {
  std::vector<std::string> printed;
  std::set<std::string> taken;
  for (const Field& field : fields) {
    std::string field_name = ValidName(field.name);
    while (!taken.insert(field_name).second) field_name += '_';
    printed.push_back(OptionalField(field.id.value, field_name, PrimitiveType(field)));
  }
  return RecordType(name, printed);
}

}  // namespace firn::iceberg::avro
