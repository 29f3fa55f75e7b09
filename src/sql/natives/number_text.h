#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sql/natives/adapter.h"

// Numbers to and from text, as Trino's casts have them. A parser gives nothing for text that does not fit.
namespace firn::sql::natives {

std::optional<bool> ParseBoolean(std::string_view text);
std::optional<int64_t> ParseBigint(std::string_view text);
std::optional<double> ParseDouble(std::string_view text);
std::optional<float> ParseReal(std::string_view text);
// Unscaled. Halves round away from zero.
std::optional<Int128> ParseDecimal(std::string_view text, int precision, int scale);

std::string DecimalText(Int128 unscaled, int scale);
// 1.5E0, 0E0, NaN.
std::string ScientificText(double value);
std::string ScientificRealText(float value);

Int128 PowerOfTen(int exponent);

}  // namespace firn::sql::natives
