#include "iceberg/codec/avro/values.h"

#include <cmath>

#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn::iceberg::avro {
namespace {

[[noreturn]] void RejectAs(const Node& node, const Type& type) {
  node.Reject(fmt::format("holds a value that is no {}", type.Name()));
}

double ReadReal(Decoder& in, const Node& node) {
  if (node.kind == Kind::kFloat) return in.Real<float>();
  if (node.kind != Kind::kDouble) node.Reject("is not a floating-point number");
  return in.Real<double>();
}

int64_t ReadTime(Decoder& in, const Node& node, const Type& type) {
  const int64_t number = in.Long(node);
  int64_t factor = 1;
  if (node.logical_type.ends_with("-millis")) {
    factor = UnitsPerSecond(type) / 1000;
  } else if (node.kind == Kind::kInt && type.IsTimestamp()) {
    factor = StartOfDay(1, type).value();  // It was a date.
  }
  int64_t units = 0;
  if (__builtin_mul_overflow(number, factor, &units)) RejectAs(node, type);
  return units;
}

Value ReadDecimal(Decoder& in, const Node& node, const Type& type) {
  std::string_view bytes = in.Bytes(node);
  // A fixed may be wider than needed, with the sign repeated.
  while (bytes.size() > sizeof(Int128) && bytes[0] == ((bytes[1] & 0x80) != 0 ? '\xFF' : '\0')) bytes.remove_prefix(1);
  std::optional<Value> value = FromBytes(bytes, type);
  if (!value) RejectAs(node, type);
  return std::move(*value);
}

// Avro's own form of a UUID is text.
std::string ReadUuid(Decoder& in, const Node& node, const Type& type) {
  std::string bytes(in.Bytes(node));
  if (node.kind == Kind::kString) {
    std::erase(bytes, '-');
    bytes = FromHex(bytes).value_or("");
  }
  if (bytes.size() != kUuidBytes) RejectAs(node, type);
  return bytes;
}

Value ReadAsItComes(Decoder& in, const Node& node) {
  if (node.kind == Kind::kBoolean) return in.Boolean();
  if (node.kind == Kind::kInt || node.kind == Kind::kLong) return in.Long();
  if (node.kind == Kind::kFloat || node.kind == Kind::kDouble) return ReadReal(in, node);
  return std::string(in.Bytes(node));
}

bool Fits(const Value& value, const Type& type) {
  using enum TypeKind;
  const auto* number = std::get_if<int64_t>(&value);
  const auto* bytes = std::get_if<std::string>(&value);
  switch (type.kind) {
    case kBoolean:
      return std::holds_alternative<bool>(value);
    case kInt:
    case kDate:
      return number != nullptr && std::in_range<int32_t>(*number);
    case kFloat:
    case kDouble:
      return std::holds_alternative<double>(value);
    case kDecimal:
      return std::holds_alternative<Int128>(value) && ToBytes(value, type).size() <= DecimalWidth(type.precision);
    case kUuid:
      return bytes != nullptr && bytes->size() == kUuidBytes;
    case kFixed:
      return bytes != nullptr && std::cmp_equal(bytes->size(), type.length);
    case kString:
    case kBinary:
      return bytes != nullptr;
    default:
      return number != nullptr && (type.kind == kLong || type.kind == kTime || type.IsTimestamp());
  }
}

}  // namespace

size_t DecimalWidth(int precision) { return static_cast<size_t>(std::ceil(((precision * std::log2(10)) + 1) / 8)); }

Value ReadValue(Decoder& in, const Node& node, const Type& type) {
  using enum TypeKind;
  if (type.kind == kTime || type.IsTimestamp()) return ReadTime(in, node, type);
  switch (type.kind) {
    case kUnknown:
      return ReadAsItComes(in, node);
    case kBoolean:
      return in.Boolean(node);
    case kInt:
    case kDate:
      return int64_t{in.Int(node)};
    case kLong:
      return in.Long(node);
    case kFloat:
    case kDouble:
      return ReadReal(in, node);
    case kDecimal:
      return ReadDecimal(in, node, type);
    case kUuid:
      return ReadUuid(in, node, type);
    default:
      std::string bytes(in.Bytes(node));
      if (type.kind == kFixed && std::cmp_not_equal(bytes.size(), type.length)) RejectAs(node, type);
      return bytes;
  }
}

void WriteOptionalValue(Encoder& out, const Field& field, const Value& value) {
  if (!out.Present(!IsNull(value))) return;
  const Type& type = field.type;
  if (!Fits(value, type)) Fail(Code::kInvalid, "a value of {} does not fit its type, {}", field.name, type.Name());
  if (const auto* number = std::get_if<int64_t>(&value)) return out.Long(*number);
  if (type.kind == TypeKind::kString || type.kind == TypeKind::kBinary) return out.Bytes(std::get<std::string>(value));
  const std::string bytes = ToBytes(value, type);
  if (const auto* decimal = std::get_if<Int128>(&value)) {
    out.Fixed(std::string(DecimalWidth(type.precision) - bytes.size(), *decimal < 0 ? '\xFF' : '\0'));
  }
  out.Fixed(bytes);
}

}  // namespace firn::iceberg::avro
