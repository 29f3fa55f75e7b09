#include "sql/natives/number_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "iceberg/model/value_text.h"
#include "platform/base/text.h"
#include "sql/natives/java_text.h"

namespace firn::sql::natives {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Says whether it was a minus.
bool TakeSign(std::string_view& text) { return !ConsumePrefix(text, "+") && ConsumePrefix(text, "-"); }

// Digits with perhaps a point, and perhaps an exponent.
struct Unsigned {
  std::string digits;
  int64_t exponent = 0;
};

std::optional<Unsigned> ParseUnsigned(std::string_view text) {
  Unsigned number;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::optional<int64_t> exponent = ParseBigint(text.substr(mark + 1));
    if (!exponent || *exponent != static_cast<int32_t>(*exponent)) return std::nullopt;
    number.exponent = *exponent;
    text = text.substr(0, mark);
  }
  const auto [whole, fraction] = SplitOnce(text, '.');
  number.digits.append(whole).append(fraction);
  number.exponent -= std::ssize(fraction);
  if (number.digits.empty() || !HasOnly(number.digits, kDigits)) return std::nullopt;
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  return number;
}

template <typename T>
std::optional<T> ParseFloating(std::string_view text) {
  using Limits = std::numeric_limits<T>;
  text = Trim(text);
  const T sign = TakeSign(text) ? -1 : 1;
  if (text == "NaN") return Limits::quiet_NaN();
  if (text == "Infinity") return sign * Limits::infinity();
  if (!text.empty() && HasOnly(text.substr(text.size() - 1), "dDfF")) text.remove_suffix(1);
  T value = 0;
  if ((text.starts_with("0x") || text.starts_with("0X")) && text.find_first_of("pP") != std::string_view::npos) {
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), value, std::chars_format::hex);
    return error == std::errc() && end == text.end() ? std::optional(sign * value) : std::nullopt;
  }
  const std::optional<Unsigned> number = ParseUnsigned(text);
  if (!number) return std::nullopt;
  if (std::from_chars(text.begin(), text.end(), value).ec == std::errc::result_out_of_range) {
    value = std::ssize(number->digits) + number->exponent > 0 ? Limits::infinity() : 0;
  }
  return sign * value;
}

std::string Scientific(double value, Digits digits) {
  if (!std::isfinite(value)) return DoubleText(value);
  const char* sign = std::signbit(value) ? "-" : "";
  if (value == 0) return fmt::format("{}0E0", sign);
  digits.digits.resize(std::max<size_t>(2, digits.digits.find_last_not_of('0') + 1), '0');
  return fmt::format("{}{}.{}E{}", sign, digits.digits[0], digits.digits.substr(1), digits.point - 1);
}

}  // namespace

std::optional<bool> ParseBoolean(std::string_view text) {
  if (text == "1" || EqualsIgnoringCase(text, "t") || EqualsIgnoringCase(text, "true")) return true;
  if (text == "0" || EqualsIgnoringCase(text, "f") || EqualsIgnoringCase(text, "false")) return false;
  return std::nullopt;
}

std::optional<int64_t> ParseBigint(std::string_view text) {
  if (ConsumePrefix(text, "+") && text.starts_with('-')) return std::nullopt;
  return ParseInteger(text);
}

std::optional<double> ParseDouble(std::string_view text) { return ParseFloating<double>(text); }
std::optional<float> ParseReal(std::string_view text) { return ParseFloating<float>(text); }

std::optional<Int128> ParseDecimal(std::string_view text, int precision, int scale) {
  const bool negative = TakeSign(text);
  const std::optional<Unsigned> number = ParseUnsigned(text);
  if (!number) return std::nullopt;
  const int64_t kept = std::ssize(number->digits) + number->exponent + scale;
  if (number->digits.empty() || kept < 0) return 0;
  if (kept > precision) return std::nullopt;
  const auto digit = [&](int64_t i) {
    return i < std::ssize(number->digits) ? number->digits[static_cast<size_t>(i)] - '0' : 0;
  };
  Int128 value = 0;
  for (int64_t i = 0; i < kept; ++i) value = value * 10 + digit(i);
  if (digit(kept) >= 5) ++value;
  if (value >= PowerOfTen(precision)) return std::nullopt;
  return negative ? -value : value;
}

std::string DecimalText(Int128 unscaled, int scale) {
  return iceberg::FormatValue(unscaled, {.kind = iceberg::TypeKind::kDecimal, .precision = 38, .scale = scale});
}

std::string ScientificText(double value) {
  return Scientific(value, std::isfinite(value) ? ShortestDigits(value) : Digits());
}

std::string ScientificRealText(float value) {
  // Trino keeps seven digits.
  return std::isfinite(value) ? ScientificText(ParseDouble(fmt::format("{:.6e}", double{value})).value())
                              : DoubleText(value);
}

Int128 PowerOfTen(int exponent) {
  Int128 power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

}  // namespace firn::sql::natives
