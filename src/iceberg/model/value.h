#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "iceberg/model/type.h"

namespace firn::iceberg {

__extension__ using Int128 = __int128;

// One value of a primitive type, which is known from elsewhere:
//   monostate  null
//   int64_t    int, long, date (days), time and timestamps (in their unit)
//   double     float, double
//   Int128     decimal, unscaled
//   string     the bytes of a string, uuid, fixed or binary
// So a value stays the same when its column is promoted, but for date to timestamp.
using Value = std::variant<std::monostate, bool, int64_t, double, Int128, std::string>;

inline bool IsNull(const Value& value) { return std::holds_alternative<std::monostate>(value); }
bool IsNan(const Value& value);

// Iceberg's order for two values of one type: null first, bytes unsigned, -0.0 before 0.0, and all NaNs equal and last.
std::strong_ordering Compare(const Value& a, const Value& b);

// The binary form of bounds. The value must not be null.
std::string ToBytes(const Value& value, const Type& type);
// Also reads what was written before the column was promoted. Nothing if the bytes are no value of the type.
std::optional<Value> FromBytes(std::string_view bytes, const Type& type);

// Nothing if that day cannot be a timestamp of the type.
std::optional<int64_t> StartOfDay(int64_t days, const Type& timestamp);
int64_t UnitsPerSecond(const Type& time_or_timestamp);

constexpr int64_t FloorDivide(int64_t a, int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

}  // namespace firn::iceberg
