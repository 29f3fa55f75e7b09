// format(), which follows java.util.Formatter, and format_number().

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/date_pattern.h"
#include "sql/natives/format.h"
#include "sql/natives/java_text.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

struct Value {
  FormatKind kind;
  std::optional<Text> text;
};

// %[index$][flags][width][.precision]conversion
struct Specifier {
  std::optional<size_t> index;
  Text flags;
  std::optional<size_t> width;
  std::optional<size_t> precision;
  char conversion = 0;
  bool is_upper = false;
  char time_field = 0;

  bool Has(char flag) const { return flags.find(flag) != Text::npos; }
};

[[noreturn]] void Invalid(Text why) { BadArgument("Invalid format string: {}", why); }

Text TakeAny(Text& text, Text characters) {
  const Text taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<size_t> TakeCount(Text& text) {
  const Text digits = TakeAny(text, "0123456789");
  if (digits.empty()) return std::nullopt;
  const size_t count = ParseInteger<size_t>(digits).value_or(SIZE_MAX);
  CheckTextSize(count);
  return count;
}

void CheckFlags(const Specifier& specifier) {
  static const std::map<char, Text> allowed = {{'s', "-<"},   {'b', "-<"},   {'t', "-<"},     {'d', "-+ 0,(<"},
                                               {'x', "-#0<"}, {'o', "-#0<"}, {'e', "-+ 0(<"}, {'f', "-+ 0,(<"},
                                               {'%', "-"},    {'n', ""}};
  if (Text("gahc").find(specifier.conversion) != Text::npos ||
      (specifier.Has('#') && HasOnly({&specifier.conversion, 1}, "ef"))) {
    Refuse("NOT_SUPPORTED", {}, "%{}{} is not supported in format()", specifier.flags, specifier.conversion);
  }
  const auto found = allowed.find(specifier.conversion);
  if (found == allowed.end() || (specifier.is_upper && !HasOnly({&specifier.conversion, 1}, "sbtxe"))) {
    Invalid("unknown conversion");
  }
  if (!HasOnly(specifier.flags, found->second) || (specifier.Has('+') && specifier.Has(' ')) ||
      (specifier.Has('-') && specifier.Has('0'))) {
    Invalid("the flags do not fit the conversion");
  }
  if ((specifier.Has('-') || specifier.Has('0')) && !specifier.width) Invalid("a width is missing");
  if (specifier.precision && !HasOnly({&specifier.conversion, 1}, "sbef")) Invalid("this conversion has no precision");
}

Specifier TakeSpecifier(Text& text) {
  Specifier specifier;
  if (const size_t end = text.find_first_not_of("0123456789"); end != Text::npos && end > 0 && text[end] == '$') {
    specifier.index = TakeCount(text);
    text.remove_prefix(1);
  }
  specifier.flags = TakeAny(text, "-#+ 0,(<");
  specifier.width = TakeCount(text);
  if (ConsumePrefix(text, ".")) {
    specifier.precision = TakeCount(text);
    if (!specifier.precision) Invalid("a precision is missing");
  }
  if (text.empty()) Invalid("a conversion is missing");
  const Text letter = TakeFirst(text);
  specifier.conversion = AsciiLower(letter)[0];
  specifier.is_upper = specifier.conversion != letter[0];
  if (specifier.conversion == 't' && !text.empty()) specifier.time_field = TakeFirst(text)[0];
  CheckFlags(specifier);
  return specifier;
}

Digits DigitsOfDecimal(Text text) {
  ConsumePrefix(text, "-");
  const auto [whole, fraction] = SplitOnce(text, '.');
  const std::string all = std::string(whole).append(fraction);
  const size_t zeros = all.find_first_not_of('0');
  if (zeros == Text::npos) return {};
  return {all.substr(zeros), static_cast<int>(whole.size()) - static_cast<int>(zeros)};
}

// Java rounds the shortest digits, half up, rather than the exact binary value.
Digits KeepDigits(Digits number, int count) {
  if (count >= std::ssize(number.digits)) return number;
  if (count < 0) return {};
  const bool rounds_up = number.digits[static_cast<size_t>(count)] >= '5';
  number.digits.resize(static_cast<size_t>(count));
  if (!rounds_up) return number;
  number.digits.erase(number.digits.find_last_not_of('9') + 1);
  if (number.digits.empty()) return {"1", number.point + 1};
  ++number.digits.back();
  return number;
}

std::string Fixed(const Digits& exact, int decimals, bool has_commas) {
  const Digits number = KeepDigits(exact, exact.point + decimals);
  std::string text;
  for (int place = std::max(number.point, 1) - 1; place >= -decimals; --place) {
    const int index = number.point - 1 - place;
    if (place == -1) text += '.';
    text += index >= 0 && index < std::ssize(number.digits) ? number.digits[static_cast<size_t>(index)] : '0';
    if (has_commas && place > 0 && place % 3 == 0) text += ',';
  }
  return text;
}

std::string Scientific(const Digits& exact, int decimals) {
  const Digits number = KeepDigits(exact, decimals + 1);
  return Fixed({number.digits, 1}, decimals, false) +
         fmt::format("e{:+03}", number.digits.empty() ? 0 : number.point - 1);
}

std::string WithSign(const Specifier& specifier, bool is_negative, std::string magnitude, Text prefix = "") {
  std::string before(prefix);
  if (specifier.Has('+') || specifier.Has(' ')) before = specifier.Has('+') ? "+" : " ";
  if (is_negative) before = specifier.Has('(') ? "(" : "-";
  if (before == "(") magnitude += ')';
  const size_t size = before.size() + magnitude.size();
  if (specifier.Has('0') && size < specifier.width && magnitude[0] != 'I') before.append(*specifier.width - size, '0');
  return before + magnitude;
}

std::string FormatInteger(const Specifier& specifier, Text text) {
  if (specifier.conversion == 'd') {
    return WithSign(specifier, text.starts_with('-'), Fixed(DigitsOfDecimal(text), 0, specifier.Has(',')));
  }
  const auto bits = static_cast<uint64_t>(ParseInteger(text).value());
  if (specifier.conversion == 'o')
    return WithSign(specifier, false, fmt::format("{:o}", bits), specifier.Has('#') ? "0" : "");
  return WithSign(specifier, false, fmt::format("{:x}", bits), specifier.Has('#') ? "0x" : "");
}

std::string FormatFraction(const Specifier& specifier, FormatKind kind, Text text) {
  const bool is_negative = ConsumePrefix(text, "-");
  if (text == "NaN") return "NaN";
  if (text == "Infinity") return WithSign(specifier, is_negative, "Infinity");
  const std::string copy(text);
  const double value =
      kind == FormatKind::kReal ? std::strtof(copy.c_str(), nullptr) : std::strtod(copy.c_str(), nullptr);
  const Digits number = kind == FormatKind::kDecimal ? DigitsOfDecimal(text) : ShortestDigits(value);
  const auto decimals = static_cast<int>(specifier.precision.value_or(6));
  return WithSign(
      specifier, is_negative,
      specifier.conversion == 'e' ? Scientific(number, decimals) : Fixed(number, decimals, specifier.Has(',')));
}

std::string FormatTime(char field, FormatKind kind, int64_t micros) {
  static const std::map<char, Text> of_date = {{'Y', "yyyy"}, {'y', "yy"},  {'m', "MM"},         {'d', "dd"},
                                               {'e', "d"},    {'j', "DDD"}, {'B', "MMMM"},       {'b', "MMM"},
                                               {'A', "EEEE"}, {'a', "E"},   {'F', "yyyy-MM-dd"}, {'D', "MM/dd/yy"}};
  static const std::map<char, Text> of_time = {{'H', "HH"}, {'I', "hh"},  {'k', "H"},     {'l', "h"},       {'M', "mm"},
                                               {'S', "ss"}, {'L', "SSS"}, {'R', "HH:mm"}, {'T', "HH:mm:ss"}};
  if (of_time.contains(field) && kind == FormatKind::kDate) Invalid("a date has no time of day");
  if (!of_date.contains(field) && !of_time.contains(field)) {
    Refuse("NOT_SUPPORTED", {}, "%t{} is not supported in format()", field);
  }
  return DatePattern::Joda((of_date.contains(field) ? of_date : of_time).at(field)).Print({micros, Zone::Find("UTC")});
}

// What Java's toString() gives.
std::string PlainText(FormatKind kind, Text text) {
  if (kind == FormatKind::kDecimal) {
    const Digits number = DigitsOfDecimal(text);
    const int exponent = number.digits.empty() ? 2 - static_cast<int>(text.size()) : number.point - 1;
    if (exponent >= -6) return std::string(text);
    const int decimals = std::max(static_cast<int>(number.digits.size()) - 1, 0);
    return fmt::format("{}{}E{}", text.starts_with('-') ? "-" : "", Fixed({number.digits, 1}, decimals, false),
                       exponent);
  }
  if (kind != FormatKind::kDate && kind != FormatKind::kTimestamp) return std::string(text);
  const int64_t micros = ParseInteger(text).value();
  if (kind == FormatKind::kDate) return FormatTime('F', kind, micros);
  std::string iso =
      FormatTime('F', kind, micros) + 'T' + FormatTime(micros % kMicrosPerMinute == 0 ? 'R' : 'T', kind, micros);
  if (micros % kMicrosPerSecond != 0) iso += '.' + FormatTime('L', kind, micros);
  if (micros % kMicrosPerMilli != 0) iso += fmt::format("{:03}", FloorModulo(micros, kMicrosPerMilli));
  return iso;
}

std::string Convert(const Specifier& specifier, const Value& value) {
  using enum FormatKind;
  const char conversion = specifier.conversion;
  const auto cut = [&](Text text) {
    return std::string(FirstCodePoints(text, specifier.precision.value_or(text.size())));
  };
  if (conversion == 'b') return cut(value.kind == kBoolean || !value.text ? value.text.value_or("false") : "true");
  if (!value.text) return cut("null");
  if (conversion == 's') return cut(PlainText(value.kind, *value.text));
  if (conversion == 't' && (value.kind == kDate || value.kind == kTimestamp)) {
    return FormatTime(specifier.time_field, value.kind, ParseInteger(*value.text).value());
  }
  const bool wants_fraction = conversion == 'e' || conversion == 'f';
  if (wants_fraction && (value.kind == kDouble || value.kind == kReal || value.kind == kDecimal)) {
    return FormatFraction(specifier, value.kind, *value.text);
  }
  if (!wants_fraction && conversion != 't' && value.kind == kInteger) return FormatInteger(specifier, *value.text);
  Invalid(fmt::format("%{} does not fit the type of its argument", conversion));
}

std::string Format(Text format, Text kinds, const std::vector<std::optional<Text>>& values) {
  std::string result;
  size_t in_turn = 0;
  size_t index = 0;
  while (!format.empty()) {
    if (!ConsumePrefix(format, "%")) {
      result += TakeFirst(format);
      continue;
    }
    const Specifier specifier = TakeSpecifier(format);
    std::string text = specifier.conversion == 'n' ? "\n" : "%";
    if (specifier.conversion != 'n' && specifier.conversion != '%') {
      if (!specifier.Has('<')) index = specifier.index ? *specifier.index : ++in_turn;
      if (index == 0 || index > values.size()) Invalid("an argument is missing");
      text = Convert(specifier, {static_cast<FormatKind>(kinds.at(index - 1)), values[index - 1]});
    }
    icu::UnicodeString units = icu::UnicodeString::fromUTF8(text);
    if (specifier.is_upper) units.toUpper(icu::Locale::getRoot()).toUTF8String(text.erase());
    const auto size = static_cast<size_t>(units.length());
    text.insert(specifier.Has('-') ? text.size() : 0, std::max(specifier.width.value_or(0), size) - size, ' ');
    CheckTextSize(result.append(text).size());
  }
  return result;
}

// Three digits and a unit: 123K. As in Trino, a negative number keeps two decimals.
std::string FormatNumber(double number) {
  // Trino first makes a bigint of it.
  double value = std::isnan(number) ? 0 : std::clamp(std::trunc(number), -0x1p63, 0x1p63) + 0.0;
  Text unit;
  for (const Text larger : {"K", "M", "B", "T", "Q"}) {
    if (std::abs(value) < 1000) break;
    value /= 1000;
    unit = larger;
  }
  const int decimals = value < 10 ? 2 : (value < 100 ? 1 : 0);
  // The nudge is too small to move any value but an exact half, which rounds up.
  std::string text = fmt::format("{:#.{}f}", std::nextafterl(value, 2 * value), decimals);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text.append(unit);
}

}  // namespace

void AddFormat(Registry& registry) {
  registry.Add<Format>("firn_format");
  registry.Add<FormatNumber>("firn_format_number");
}

}  // namespace firn::sql::natives
