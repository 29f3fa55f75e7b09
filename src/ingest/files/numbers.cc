#include "ingest/files/numbers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "iceberg/model/value_text.h"
#include "ingest/files/spelling.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr size_t kLongestNumber = 400;
constexpr size_t kShortestPhoneNumber = 7;

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

bool TakeMinus(std::string_view& text) {
  if (text.starts_with('(') && text.ends_with(')')) {
    text = text.substr(1, text.size() - 2);
    return true;
  }
  if (!text.ends_with('-')) return ConsumePrefix(text, "-");
  text.remove_suffix(1);
  return true;
}

struct Grouping {
  char separator = 0;
  int count = 0;
};

// Takes the groups of three digits that follow the first.
std::optional<Grouping> TakeGroups(std::string_view& text, DecimalMark mark, std::string& plain) {
  const char separator = text.empty() ? '\0' : text[0];
  if (separator != ' ' && separator != kNoBreakSpace && separator != '\'' &&
      (separator != ',' || mark != DecimalMark::kPoint) && (separator != '.' || mark != DecimalMark::kComma)) {
    return Grouping{};
  }
  Grouping grouping{separator};
  for (; text.starts_with(separator); ++grouping.count) {
    text.remove_prefix(1);
    const std::string_view group = TakeDigits(text);
    if (group.size() != 3) return std::nullopt;
    plain += group;
  }
  return grouping;
}

bool StartsWithMark(std::string_view text, DecimalMark mark) {
  return mark != DecimalMark::kUnknown && text.starts_with(mark == DecimalMark::kPoint ? '.' : ',');
}

std::string SignificantDigits(std::string_view number) {
  std::string digits;
  for (const char c : number) {
    if (c == 'e') break;
    if (IsDigit(c) && (c != '0' || !digits.empty())) digits += c;
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

template <typename Real>
std::optional<Real> ToReal(const Number& number) {
  Real real{};
  const std::string& plain = number.plain;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), real).ec != std::errc()) return std::nullopt;
  if (!number.finite || number.whole_digits + number.scale <= std::numeric_limits<Real>::digits10) return real;
  std::array<char, kLongestNumber + 16> buffer;
  const auto print = [&](auto... precision) {
    return std::string_view(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), real, precision...).ptr);
  };
  if (print() == plain) return real;
  const std::string digits = SignificantDigits(plain);
  const int precision = static_cast<int>(digits.size()) - 1;
  const bool same = SignificantDigits(print(std::chars_format::scientific)) == digits ||
                    SignificantDigits(print(std::chars_format::scientific, precision)) == digits;
  return same ? std::optional(real) : std::nullopt;
}

}  // namespace

std::optional<int64_t> Number::ToLong() const {
  if (integral) return ParseInteger(plain);
  const auto whole = iceberg::ParseValue(plain, {.kind = iceberg::TypeKind::kDecimal, .precision = 19});
  if (!whole) return std::nullopt;
  const auto value = std::get<iceberg::Int128>(*whole);
  return value >= INT64_MIN && value <= INT64_MAX ? std::optional(static_cast<int64_t>(value)) : std::nullopt;
}

std::optional<float> Number::ToFloat() const { return ToReal<float>(*this); }
std::optional<double> Number::ToDouble() const { return ToReal<double>(*this); }

std::optional<Number> ParseNumber(std::string_view text, DecimalMark mark) {
  if (text.size() > kLongestNumber) return std::nullopt;
  Number number;
  const bool plus = ConsumePrefix(text, "+");
  if (!plus && TakeMinus(text)) number.plain = "-";
  if (text == "NaN" || text == "nan" || text == "inf" || text == "Inf" || text == "Infinity") {
    return Number{.plain = number.plain.append(text), .integral = false, .finite = false};
  }

  const std::string_view first = TakeDigits(text);
  number.plain += first;
  const bool may_group = !first.empty() && first.size() <= 3 && first[0] != '0';
  const std::optional<Grouping> groups = may_group ? TakeGroups(text, mark, number.plain) : Grouping{};
  if (!groups) return std::nullopt;

  std::string_view fraction;
  if (StartsWithMark(text, mark)) {
    text.remove_prefix(1);
    fraction = TakeDigits(text);
    if (fraction.empty()) return std::nullopt;
    number.plain.append(".").append(fraction);
    number.integral = false;
  }
  if (first.empty() && fraction.empty()) return std::nullopt;

  std::optional<int16_t> exponent = 0;
  if (ConsumePrefix(text, "e") || ConsumePrefix(text, "E")) {
    ConsumePrefix(text, "+");
    exponent = ParseInteger<int16_t>(text);
    number.plain.append("e").append(std::exchange(text, {}));
    number.integral = false;
  }
  if (!exponent || !text.empty()) return std::nullopt;

  number.whole_digits = std::max(0, static_cast<int>(first.size()) + (3 * groups->count) + *exponent);
  number.scale = std::max(0, static_cast<int>(fraction.size()) - *exponent);
  const bool like_phone = groups->separator == ' ' || (plus && first.size() >= kShortestPhoneNumber);
  const bool like_address = groups->separator == '.' && groups->count == 3;
  number.like_code = (first.size() > 1 && first[0] == '0') || (number.integral && (like_phone || like_address));
  return number;
}

bool IsAmount(std::string_view text) {
  for (const std::string_view sign : {"$", "€", "£", "¥", "円", "%"}) {
    const size_t at = text.find(sign);
    if (at == std::string_view::npos) continue;
    const std::string rest = std::string(text).erase(at, sign.size());
    std::string scratch;
    const std::string_view number = Tidy(rest, scratch);
    return ParseNumber(number, DecimalMark::kPoint) || ParseNumber(number, DecimalMark::kComma);
  }
  return false;
}

bool ParseShortInteger(std::string_view text, int64_t& value) {
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 18 || (text[0] == '0' && text.size() > 1)) return false;
  int64_t sum = 0;
  for (const char c : text) {
    if (!IsDigit(c)) return false;
    sum = (sum * 10) + (c - '0');
  }
  value = negative ? -sum : sum;
  return true;
}

bool ParseShortReal(std::string_view text, DecimalMark mark, double& value) {
  static constexpr std::array kPowers = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13};
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 15 || !IsDigit(text.front()) || !IsDigit(text.back())) return false;
  if (text[0] == '0' && text.size() > 1 && IsDigit(text[1])) return false;
  int64_t sum = 0;
  size_t scale = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (IsDigit(text[i])) {
      sum = (sum * 10) + (text[i] - '0');
    } else if (scale == 0 && StartsWithMark(text.substr(i), mark)) {
      scale = text.size() - i - 1;
    } else {
      return false;
    }
  }
  // Both sides are exact, so the quotient is the nearest double.
  const double magnitude = static_cast<double>(sum) / kPowers[scale];
  value = negative ? -magnitude : magnitude;
  return true;
}

}  // namespace firn::ingest
