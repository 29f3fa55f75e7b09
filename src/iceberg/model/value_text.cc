#include "iceberg/model/value_text.h"

#include <fmt/format.h>

#include <cmath>

#include "iceberg/model/calendar.h"
#include "platform/base/encoding.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr int64_t kSecondsPerDay = 86'400;

bool HasZone(const Type& type) { return type.kind == TypeKind::kTimestampTz || type.kind == TypeKind::kTimestampTzNs; }
size_t FractionDigits(const Type& type) { return UnitsPerSecond(type) == 1'000'000 ? 6 : 9; }

std::string FormatDate(int64_t days) {
  const auto [year, month, day] = DateOfDay(days);
  if (year < 0 || year > 9999) return fmt::format("{:+05}-{:02}-{:02}", year, month, day);
  return fmt::format("{:04}-{:02}-{:02}", year, month, day);
}

std::string FormatTime(int64_t units, const Type& type) {
  const int64_t seconds = units / UnitsPerSecond(type);
  const int64_t fraction = units % UnitsPerSecond(type);
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (fraction != 0) text += fmt::format(".{:0{}}", fraction, FractionDigits(type));
  return text;
}

std::string FormatInteger(int64_t number, const Type& type) {
  if (type.kind == TypeKind::kDate) return FormatDate(number);
  if (type.kind == TypeKind::kTime) return FormatTime(number, type);
  if (!type.IsTimestamp()) return std::to_string(number);
  const int64_t day = kSecondsPerDay * UnitsPerSecond(type);
  return fmt::format("{}T{}{}", FormatDate(FloorDivide(number, day)), FormatTime(((number % day) + day) % day, type),
                     HasZone(type) ? "+00:00" : "");
}

std::string FormatDecimal(Int128 unscaled, int scale) {
  std::string text = fmt::format("{:0{}}", unscaled, scale + (unscaled < 0 ? 2 : 1));
  if (scale > 0) text.insert(text.size() - static_cast<size_t>(scale), 1, '.');
  return text;
}

std::string FormatReal(double real, const Type& type) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real > 0 ? "Infinity" : "-Infinity";
  std::string text =
      type.kind == TypeKind::kFloat ? fmt::format("{}", static_cast<float>(real)) : fmt::format("{}", real);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::optional<int> TwoDigits(std::string_view text, int highest) {
  const auto number = text.size() == 2 && HasOnly(text, kDigits) ? ParseInteger<int>(text) : std::nullopt;
  return number <= highest ? number : std::nullopt;
}

std::optional<int64_t> ParseDate(std::string_view text) {
  if (text.size() < 10 || text[text.size() - 3] != '-' || text[text.size() - 6] != '-') return std::nullopt;
  ConsumePrefix(text, "+");
  const auto year = ParseInteger<int32_t>(text.substr(0, text.size() - 6));
  const auto month = TwoDigits(text.substr(text.size() - 5, 2), 12);
  const auto day = TwoDigits(text.substr(text.size() - 2), 31);
  const auto days = year && month && day ? DayOfDate({*year, *month, *day}) : std::nullopt;
  return days && std::in_range<int32_t>(*days) ? days : std::nullopt;
}

std::optional<int64_t> ParseTime(std::string_view text, const Type& type) {
  auto [clock, fraction] = SplitOnce(text, '.');
  const std::vector<std::string_view> parts = Split(clock, ':');
  if (parts.size() != 3 && (parts.size() != 2 || clock != text)) return std::nullopt;
  const auto hour = TwoDigits(parts[0], 23);
  const auto minute = TwoDigits(parts[1], 59);
  const auto second = parts.size() == 3 ? TwoDigits(parts[2], 59) : 0;
  fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  if (!hour || !minute || !second || fraction.size() > FractionDigits(type) || !HasOnly(fraction, kDigits))
    return std::nullopt;
  const auto units = ParseInteger(fmt::format("{:0<{}}", fraction, FractionDigits(type)));
  return (((*hour * 3600) + (*minute * 60) + *second) * UnitsPerSecond(type)) + units.value();
}

// Takes "Z" or "+09:00" off the end.
std::optional<int> TakeZoneSeconds(std::string_view& text) {
  if (text.ends_with('Z')) {
    text.remove_suffix(1);
    return 0;
  }
  const size_t sign = text.find_first_of("+-");
  if (sign == std::string_view::npos) return std::nullopt;
  const auto [hour_text, minute_text] = SplitOnce(text.substr(sign + 1), ':');
  const auto hours = TwoDigits(hour_text, 18);
  const auto minutes = TwoDigits(minute_text, 59);
  if (!hours || !minutes) return std::nullopt;
  const int seconds = ((*hours * 60) + *minutes) * (text[sign] == '-' ? -60 : 60);
  text = text.substr(0, sign);
  return seconds;
}

std::optional<int64_t> ParseTimestamp(std::string_view text, const Type& type) {
  auto [date_text, time_text] = SplitOnce(text, 'T');
  const std::optional<int> zone = HasZone(type) ? TakeZoneSeconds(time_text) : 0;
  const auto days = ParseDate(date_text);
  const auto time = ParseTime(time_text, type);
  if (!zone || !days || !time) return std::nullopt;
  const Int128 units = (Int128{(*days * kSecondsPerDay) - *zone} * UnitsPerSecond(type)) + *time;
  if (units < INT64_MIN || units > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(units);
}

std::optional<Int128> ParseDecimal(std::string_view text, const Type& type) {
  const bool negative = ConsumePrefix(text, "-");
  if (!negative) ConsumePrefix(text, "+");
  const std::string lower = AsciiLower(text);
  auto [mantissa, exponent_text] = SplitOnce(lower, 'e');
  ConsumePrefix(exponent_text, "+");
  const std::optional<int16_t> exponent = mantissa == lower ? int16_t{0} : ParseInteger<int16_t>(exponent_text);
  const auto [whole, fraction] = SplitOnce(mantissa, '.');
  std::string digits = std::string(whole).append(fraction);
  if (!exponent || digits.empty() || !HasOnly(digits, kDigits)) return std::nullopt;
  int64_t shift = type.scale + *exponent - std::ssize(fraction);
  for (; shift < 0 && digits.ends_with('0'); ++shift) digits.pop_back();
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty()) return 0;
  if (shift < 0 || std::ssize(digits) + shift > type.precision) return std::nullopt;
  Int128 unscaled = 0;
  for (const char digit : digits.append(static_cast<size_t>(shift), '0')) unscaled = (unscaled * 10) + (digit - '0');
  return negative ? -unscaled : unscaled;
}

template <typename Real>
std::optional<double> ParseReal(std::string_view text) {
  Real real{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), real);
  return error == std::errc() && end == text.data() + text.size() ? std::optional<double>(real) : std::nullopt;
}

std::optional<std::string> ParseBytes(std::string_view text, const Type& type) {
  std::string hex(text);
  if (type.kind == TypeKind::kUuid && (!IsUuid(text) || std::erase(hex, '-') == 0)) return std::nullopt;
  if (type.kind == TypeKind::kFixed && std::cmp_not_equal(hex.size(), 2 * int64_t{type.length})) return std::nullopt;
  return FromHex(hex);
}

}  // namespace

std::string FormatValue(const Value& value, const Type& type) {
  if (IsNull(value)) return "null";
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<int64_t>(&value)) return FormatInteger(*number, type);
  if (const auto* real = std::get_if<double>(&value)) return FormatReal(*real, type);
  if (const auto* decimal = std::get_if<Int128>(&value)) return FormatDecimal(*decimal, type.scale);
  const auto& bytes = std::get<std::string>(value);
  if (type.kind == TypeKind::kString) return bytes;
  return type.kind == TypeKind::kUuid && bytes.size() == 16 ? FormatUuid(bytes) : ToHex(bytes);
}

std::optional<Value> ParseValue(std::string_view text, const Type& type) {
  using enum TypeKind;
  if (type.IsTimestamp()) return ParseTimestamp(text, type);
  switch (type.kind) {
    case kBoolean:
      return text == "true" || text == "false" ? std::optional<Value>(text == "true") : std::nullopt;
    case kInt:
      return std::optional<int64_t>(ParseInteger<int32_t>(text));
    case kLong:
      return ParseInteger(text);
    case kFloat:
      return ParseReal<float>(text);
    case kDouble:
      return ParseReal<double>(text);
    case kDecimal:
      return ParseDecimal(text, type);
    case kDate:
      return ParseDate(text);
    case kTime:
      return ParseTime(text, type);
    case kString:
      return std::string(text);
    case kUuid:
    case kFixed:
    case kBinary:
      return ParseBytes(text, type);
    default:
      return std::nullopt;
  }
}

}  // namespace firn::iceberg
