#include "sql/natives/java_text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <string_view>

#include "platform/base/text.h"

namespace firn::sql {
namespace {

template <typename T>
Digits DigitsOf(T value) {
  if (value == 0) return {};
  std::array<char, 32> buffer{};
  char* const begin = buffer.data();
  char* end = std::to_chars(begin, begin + buffer.size(), std::abs(value), std::chars_format::scientific).ptr;
  // Java always prints two digits, and takes the nearest such pair: 4.9E-324, not 5.0E-324.
  if (buffer[1] == 'e') {
    end = std::to_chars(begin, begin + buffer.size(), std::abs(value), std::chars_format::scientific, 1).ptr;
  }
  auto [mantissa, exponent] = SplitOnce(std::string_view(begin, end), 'e');
  ConsumePrefix(exponent, "+");
  std::string digits(mantissa);
  digits.erase(1, 1);
  digits.erase(digits.find_last_not_of('0') + 1);
  return {digits, ParseInteger<int>(exponent).value() + 1};
}

template <typename T>
std::string TextOf(T value) {
  if (std::isnan(value)) return "NaN";
  const std::string sign = std::signbit(value) ? "-" : "";
  if (std::isinf(value)) return sign + "Infinity";
  if (value == 0) return sign + "0.0";
  auto [digits, point] = DigitsOf(value);
  if (point <= 0 && point > -3) return sign + "0." + std::string(static_cast<size_t>(-point), '0') + digits;
  const bool is_plain = point > 0 && point <= 7;
  const size_t whole = is_plain ? static_cast<size_t>(point) : 1;
  if (digits.size() <= whole) digits.resize(whole + 1, '0');
  digits.insert(whole, ".");
  return sign + digits + (is_plain ? "" : "E" + std::to_string(point - 1));
}

}  // namespace

std::string DoubleText(double value) { return TextOf(value); }
std::string RealText(float value) { return TextOf(value); }
Digits ShortestDigits(double value) { return DigitsOf(value); }
Digits ShortestDigits(float value) { return DigitsOf(value); }

}  // namespace firn::sql
