#include "iceberg/model/value.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace firn::iceberg {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename T>
std::string LittleEndian(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Reads the narrow or the wide form, by the length.
template <typename Narrow, typename Wide>
std::optional<Value> ReadNumber(std::string_view bytes, bool may_be_wide) {
  Narrow narrow{};
  Wide wide{};
  if (bytes.size() == sizeof narrow) {
    std::memcpy(&narrow, bytes.data(), bytes.size());
    return Wide{narrow};
  }
  if (bytes.size() != sizeof wide || !may_be_wide) return std::nullopt;
  std::memcpy(&wide, bytes.data(), bytes.size());
  return wide;
}

// The shortest big-endian two's complement.
std::string DecimalBytes(Int128 value) {
  std::string bytes;
  do {
    bytes.insert(bytes.begin(), static_cast<char>(value));
    value >>= 8;
  } while (value != (static_cast<int8_t>(bytes.front()) < 0 ? -1 : 0));
  return bytes;
}

std::optional<Value> ReadDecimal(std::string_view bytes) {
  if (bytes.empty() || bytes.size() > sizeof(Int128)) return std::nullopt;
  Int128 value = (static_cast<uint8_t>(bytes.front()) & 0x80) != 0 ? -1 : 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

std::strong_ordering CompareDoubles(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
  return std::strong_order(a, b);
}

}  // namespace

bool IsNan(const Value& value) { return std::holds_alternative<double>(value) && std::isnan(std::get<double>(value)); }

std::strong_ordering Compare(const Value& a, const Value& b) {
  if (a.index() != b.index()) return a.index() <=> b.index();
  return std::visit(
      [&b]<typename T>(const T& left) -> std::strong_ordering {
        if constexpr (std::is_same_v<T, double>) {
          return CompareDoubles(left, std::get<T>(b));
        } else {
          return left <=> std::get<T>(b);
        }
      },
      a);
}

std::string ToBytes(const Value& value, const Type& type) {
  if (const auto* flag = std::get_if<bool>(&value)) return LittleEndian(*flag);
  if (const auto* decimal = std::get_if<Int128>(&value)) return DecimalBytes(*decimal);
  if (const auto* real = std::get_if<double>(&value)) {
    return type.kind == TypeKind::kFloat ? LittleEndian(static_cast<float>(*real)) : LittleEndian(*real);
  }
  if (const auto* number = std::get_if<int64_t>(&value)) {
    const bool narrow = type.kind == TypeKind::kInt || type.kind == TypeKind::kDate;
    return narrow ? LittleEndian(static_cast<int32_t>(*number)) : LittleEndian(*number);
  }
  return std::get<std::string>(value);
}

std::optional<Value> FromBytes(std::string_view bytes, const Type& type) {
  using enum TypeKind;
  if (type.IsTimestamp()) {
    std::optional<Value> number = ReadNumber<int32_t, int64_t>(bytes, true);
    if (!number || bytes.size() == sizeof(int64_t)) return number;
    const std::optional<int64_t> promoted = StartOfDay(std::get<int64_t>(*number), type);
    return promoted ? std::optional<Value>(*promoted) : std::nullopt;
  }
  switch (type.kind) {
    case kBoolean:
      return bytes.size() == 1 ? std::optional<Value>(bytes[0] != 0) : std::nullopt;
    case kInt:
    case kDate:
    case kLong:
    case kTime:
      return ReadNumber<int32_t, int64_t>(bytes, type.kind == kLong || type.kind == kTime);
    case kFloat:
    case kDouble:
      return ReadNumber<float, double>(bytes, type.kind == kDouble);
    case kDecimal:
      return ReadDecimal(bytes);
    case kString:
    case kUuid:
    case kFixed:
    case kBinary:
      return std::string(bytes);
    default:
      return std::nullopt;
  }
}

int64_t UnitsPerSecond(const Type& time_or_timestamp) {
  const TypeKind kind = time_or_timestamp.kind;
  return kind == TypeKind::kTimestampNs || kind == TypeKind::kTimestampTzNs ? 1'000'000'000 : 1'000'000;
}

std::optional<int64_t> StartOfDay(int64_t days, const Type& timestamp) {
  int64_t units = 0;
  if (__builtin_mul_overflow(days, 86'400 * UnitsPerSecond(timestamp), &units)) return std::nullopt;
  return units;
}

}  // namespace firn::iceberg
