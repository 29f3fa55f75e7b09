#include "sql/natives/date_pattern.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <span>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;
using Piece = DatePattern::Piece;
using Field = DatePattern::Field;
using Style = DatePattern::Style;
using enum DatePattern::Field;

constexpr size_t kMaxPatternBytes = 4096;

constexpr std::array<Text, 12> kMonths = {"January", "February", "March",     "April",   "May",      "June",
                                          "July",    "August",   "September", "October", "November", "December"};
constexpr std::array<Text, 7> kDays = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
constexpr std::array<Text, 2> kHalfDays = {"AM", "PM"};
constexpr std::array<Text, 2> kEras = {"BC", "AD"};

// The first has the value 1.
std::span<const Text> NamesOf(Field field) {
  if (field == kMonth) return kMonths;
  if (field == kDayOfWeek) return kDays;
  return field == kEra ? kEras : kHalfDays;
}

Piece LiteralPiece(Text text) { return {.field = kLiteral, .text = std::string(text)}; }

Piece JodaPiece(char letter, size_t count, bool number_follows) {
  constexpr Text kLetters = "yYxMDwdeaHkKhmsSGC";  // In the order of the fields.
  const Style name = count >= 4 ? Style::kName : Style::kShortName;
  if (letter == 'E') return {.field = kDayOfWeek, .style = name};
  if (letter == 'z') return {kZoneAbbreviation, count};
  if (letter == 'Z') return {.field = count >= 3 ? kZone : kOffset, .text = count == 2 ? ":" : ""};
  if (kLetters.find(letter) == Text::npos) BadArgument("Illegal pattern component: {}", std::string(count, letter));
  const auto field = static_cast<Field>(kLetters.find(letter));
  if (field <= kWeekYear && count == 2) return {field, 2, number_follows ? 2U : 9U, Style::kTwoDigits};
  if (field <= kWeekYear) return {field, count, number_follows ? count : std::max<size_t>(count, 9)};
  if (field == kHalfDay || field == kEra || (field == kMonth && count >= 3)) return {.field = field, .style = name};
  if (field == kMilli) return {field, count, std::min<size_t>(count, 18), Style::kFraction};
  return {field, count, std::max<size_t>(count, field == kDayOfYear ? 3 : 2 - size_t{field == kDayOfWeek})};
}

bool StartsWithNumber(Text pattern) {
  return !pattern.empty() && Text("CxyYdhHmsSeDwkKM").find(pattern[0]) != Text::npos && !pattern.starts_with("MMM");
}

void CompileJoda(Text pattern, std::vector<Piece>& pieces) {
  for (bool is_quoted = false; !pattern.empty();) {
    if (ConsumePrefix(pattern, "''")) {
      pieces.push_back(LiteralPiece("'"));
    } else if (ConsumePrefix(pattern, "'")) {
      is_quoted = !is_quoted;
    } else if (is_quoted || !IsLetter(pattern[0])) {
      pieces.push_back(LiteralPiece(TakeFirst(pattern)));
    } else {
      const char letter = pattern[0];
      const size_t count = std::min(pattern.find_first_not_of(letter), pattern.size());
      pattern.remove_prefix(count);
      pieces.push_back(JodaPiece(letter, count, StartsWithNumber(pattern)));
    }
  }
}

void CompileMySql(Text pattern, std::vector<Piece>& pieces) {
  static const std::map<Text, Text> as_joda = {
      {"a", "E"},  {"b", "MMM"}, {"c", "M"},          {"d", "dd"},       {"e", "d"},  {"H", "HH"},   {"h", "hh"},
      {"I", "hh"}, {"i", "mm"},  {"j", "DDD"},        {"k", "H"},        {"l", "h"},  {"M", "MMMM"}, {"m", "MM"},
      {"p", "a"},  {"S", "ss"},  {"r", "hh:mm:ss a"}, {"T", "HH:mm:ss"}, {"s", "ss"}, {"v", "ww"},   {"W", "EEEE"}};
  while (!pattern.empty()) {
    const bool is_specifier = ConsumePrefix(pattern, "%");
    if (pattern.empty()) break;
    const Text one = TakeFirst(pattern);
    if (is_specifier && as_joda.contains(one)) {
      CompileJoda(as_joda.at(one), pieces);
    } else if (!is_specifier || !HasOnly(one, "YxyfwUuVXD")) {
      pieces.push_back(LiteralPiece(one));
    } else if (one == "Y" || one == "x") {
      pieces.push_back({one == "Y" ? kYear : kWeekYear, 4, 4});
    } else if (one == "y") {
      pieces.push_back({kYear, 2, 2, Style::kTwoDigits});
    } else if (one == "f") {
      pieces.push_back({kMilli, 6, 9, Style::kFraction});
    } else {
      BadArgument("%{} not supported in date format string", one);
    }
  }
}

int64_t ValueOf(Field field, int64_t local) {
  const int64_t days = FloorDivide(local, kMicrosPerDay);
  const int64_t micros = FloorModulo(local, kMicrosPerDay);
  const int64_t hour = micros / kMicrosPerHour;
  const bool is_of_clock = field >= kHalfDay && field <= kMilli;
  const Civil date = is_of_clock ? Civil() : CivilOf(days);
  // clang-format off
  switch (field) {
    case kYear: return date.year;
    case kYearOfEra: return date.year > 0 ? date.year : 1 - date.year;
    case kWeekYear: return IsoWeekOf(days).year;
    case kMonth: return date.month;
    case kDayOfYear: return days - DaysOf({date.year, 1, 1}) + 1;
    case kWeek: return IsoWeekOf(days).week;
    case kDay: return date.day;
    case kDayOfWeek: return DayOfWeek(days);
    case kHalfDay: return hour / 12 + 1;
    case kHour: return hour;
    case kHourFromOne: return (hour + 23) % 24 + 1;
    case kHourOfHalfDay: return hour % 12;
    case kHourOfHalfDayFromOne: return (hour + 11) % 12 + 1;
    case kMinute: return micros / kMicrosPerMinute % 60;
    case kSecond: return micros / kMicrosPerSecond % 60;
    case kMilli: return micros / kMicrosPerMilli % 1000;
    case kEra: return date.year > 0 ? 2 : 1;
    default: return std::abs(date.year) / 100;
  }
  // clang-format on
}

std::string PrintPiece(const Piece& piece, const ZonedTime& time, int64_t local) {
  if (piece.field == kOffset) {
    return OffsetText((local - time.instant) / kMicrosPerMinute * kMicrosPerMinute, piece.text);
  }
  if (piece.field == kZone) return time.zone->name();
  if (piece.field == kZoneAbbreviation) {
    if (time.zone->name() == "UTC") return piece.least_digits >= 4 ? "Coordinated Universal Time" : "UTC";
    if (!IsLetter(time.zone->name()[0])) return time.zone->name();
    Refuse("NOT_SUPPORTED", {}, "the pattern letter z is not supported for the zone {}; use Z", time.zone->name());
  }
  int64_t value = ValueOf(piece.field, local);
  if (piece.style == Style::kFraction)
    return fmt::format("{:0<{}.{}}", fmt::format("{:03}", value), piece.least_digits, piece.least_digits);
  if (piece.style == Style::kTwoDigits) value = std::abs(value) % 100;
  if (piece.style <= Style::kTwoDigits) {
    std::string digits = std::to_string(std::abs(value));
    if (digits.size() < piece.least_digits) digits.insert(0, piece.least_digits - digits.size(), '0');
    return value < 0 ? "-" + digits : digits;
  }
  const Text name = NamesOf(piece.field)[static_cast<size_t>(value - 1)];
  return std::string(piece.style == Style::kName ? name : name.substr(0, 3));
}

Text TakeDigits(Text& text, size_t most) {
  const Text digits = text.substr(0, std::min(most, text.find_first_not_of("0123456789")));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int64_t> TakeName(Text& text, Field field) {
  const std::span<const Text> names = NamesOf(field);
  for (size_t i = 0; i < names.size(); ++i) {
    for (const Text name : {names[i], names[i].substr(0, 3)}) {
      if (ConsumePrefix(text, name) || ConsumePrefix(text, AsciiLower(name)) || ConsumePrefix(text, AsciiUpper(name))) {
        return i + 1;
      }
    }
  }
  return std::nullopt;
}

std::optional<int64_t> TakeValue(Text& text, const Piece& piece, int64_t first_two_digit_year) {
  if (piece.style == Style::kName || piece.style == Style::kShortName) return TakeName(text, piece.field);
  const bool may_have_sign =
      (piece.field == kYear || piece.field == kWeekYear) && (piece.style == Style::kNumber || piece.most_digits > 2);
  const bool is_negative = may_have_sign && ConsumePrefix(text, "-");
  const bool has_sign = is_negative || (may_have_sign && ConsumePrefix(text, "+"));
  const Text digits = TakeDigits(text, piece.most_digits);
  const std::optional<int64_t> value = ParseInteger(digits);
  if (!value) return std::nullopt;
  if (piece.style == Style::kFraction) return ParseInteger((std::string(digits) + "00").substr(0, 3));
  if (piece.style == Style::kTwoDigits) {
    if (digits.size() == 2 && !has_sign) return first_two_digit_year + FloorModulo(*value - first_two_digit_year, 100);
    if (piece.most_digits == 2) return std::nullopt;
  }
  return is_negative ? -*value : *value;
}

// The longest name that starts the text.
const Zone* TakeZone(Text& text) {
  constexpr size_t kLongestName = 32;
  for (size_t size = std::min(text.size(), kLongestName); size > 0 && IsLetter(text[0]); --size) {
    if (const Zone* zone = Zone::Find(text.substr(0, size))) {
      text.remove_prefix(size);
      return zone;
    }
  }
  return nullptr;
}

const Zone* TakeAbbreviation(Text& text) {
  static const std::map<Text, Text, std::greater<>> zones = {{"UT", "UTC"},
                                                             {"UTC", "UTC"},
                                                             {"GMT", "UTC"},
                                                             {"EST", "America/New_York"},
                                                             {"EDT", "America/New_York"},
                                                             {"CST", "America/Chicago"},
                                                             {"CDT", "America/Chicago"},
                                                             {"MST", "America/Denver"},
                                                             {"MDT", "America/Denver"},
                                                             {"PST", "America/Los_Angeles"},
                                                             {"PDT", "America/Los_Angeles"}};
  for (const auto& [abbreviation, name] : zones) {
    if (ConsumePrefix(text, abbreviation)) return Zone::Find(name);
  }
  return nullptr;
}

// Changes one field of a time. With `floors`, the smaller ones start afresh.
int64_t WithField(int64_t local, Field field, int64_t value, bool floors) {
  const int64_t days = FloorDivide(local, kMicrosPerDay);
  const int64_t time = FloorModulo(local, kMicrosPerDay);
  const int64_t date_time = floors ? 0 : time;
  Civil date = CivilOf(days);
  const auto check = [&](int64_t least, int64_t most) {
    if (value < least || value > most) BadArgument("Value {} must be in the range [{},{}]", value, least, most);
  };
  const auto move = [&](int64_t least, int64_t most, int64_t unit) {
    check(least, most);
    return local + (value - ValueOf(field, local)) * unit;
  };
  switch (field) {
    case kYear:
    case kYearOfEra:
    case kMonth:
      check(field == kYear ? -290000 : 1, field == kMonth ? 12 : 290000);
      (field == kMonth ? date.month : date.year) = value;
      date.day = floors ? 1 : std::min(date.day, DaysInMonth(date.year, date.month));
      if (floors && field != kMonth) date.month = 1;
      return MicrosOf(DaysOf(date), date_time);
    case kWeekYear:
      check(-290000, 290000);
      if (floors) return MicrosOf(MondayOf({value, 1}));
      return MicrosOf(MondayOf({value, IsoWeekOf(days).week}) + DayOfWeek(days) - 1, time);
    case kWeek:
      return move(1, IsoWeekOf(MondayOf({IsoWeekOf(days).year + 1, 1}) - 1).week, 7 * kMicrosPerDay) -
             (floors ? (DayOfWeek(days) - 1) * kMicrosPerDay : 0);
    case kDayOfYear:
      return move(1, 337 + DaysInMonth(date.year, 2), kMicrosPerDay);
    case kDay:
      return move(1, DaysInMonth(date.year, date.month), kMicrosPerDay);
    case kDayOfWeek:
      return move(1, 7, kMicrosPerDay);
    case kHalfDay:
      return move(1, 2, 12 * kMicrosPerHour);
    case kHour:
      return move(0, 23, kMicrosPerHour);
    case kHourOfHalfDay:
      return move(0, 11, kMicrosPerHour);
    case kHourFromOne:
      check(1, 24);
      return WithField(local, kHour, value % 24, floors);
    case kHourOfHalfDayFromOne:
      check(1, 12);
      return WithField(local, kHourOfHalfDay, value % 12, floors);
    case kMinute:
      return move(0, 59, kMicrosPerMinute);
    case kSecond:
      return move(0, 59, kMicrosPerSecond);
    case kMilli:
      return move(0, 999, kMicrosPerMilli);
    default:
      Refuse("NOT_SUPPORTED", {}, "the pattern letters G and C are not supported for reading");
  }
}

int64_t LocalTimeOf(std::vector<std::pair<Field, int64_t>>& values) {
  std::ranges::stable_sort(values, {}, &std::pair<Field, int64_t>::first);
  // A date without a year is in a leap year, so that the 29th of February can be read.
  if (!values.empty() && values[0].first >= kMonth && values[0].first <= kDayOfWeek) {
    values.insert(values.begin(), {kYear, 2000});
  }
  int64_t local = 0;
  for (const auto& [field, value] : values) local = WithField(local, field, value, true);
  // A week or a weekday may have moved the larger fields, which Joda-Time then sets again.
  if (std::ranges::any_of(values, [](const auto& one) { return one.first == kWeek || one.first == kDayOfWeek; })) {
    for (const auto& one : values) local = WithField(local, one.first, one.second, &one == &values.back());
  }
  return local;
}

}  // namespace

const Zone* TakeOffset(std::string_view& text) {
  if (ConsumePrefix(text, "Z") || ConsumePrefix(text, "z")) return Zone::Find("UTC");
  if (!text.starts_with('+') && !text.starts_with('-')) return nullptr;
  std::string name(TakeFirst(text));
  name += TakeDigits(text, 2);
  if (name.size() != 3) return nullptr;
  if (ConsumePrefix(text, ":") || (!text.empty() && IsDigit(text[0]))) name.append(":").append(TakeDigits(text, 2));
  return Zone::Find(name);
}

const DatePattern& DatePattern::Joda(std::string_view pattern) { return Remembered(pattern, false); }
const DatePattern& DatePattern::MySql(std::string_view pattern) { return Remembered(pattern, true); }

const DatePattern& DatePattern::Remembered(std::string_view pattern, bool is_mysql) {
  thread_local DatePattern last;
  thread_local std::pair<std::string, bool> last_key;
  if (pattern.empty()) BadArgument("Invalid pattern specification");
  if (last_key.first == pattern && last_key.second == is_mysql) return last;
  if (pattern.size() > kMaxPatternBytes) {
    Refuse("NOT_SUPPORTED", {}, "a date pattern may have {} bytes", kMaxPatternBytes);
  }
  DatePattern compiled;
  is_mysql ? CompileMySql(pattern, compiled.pieces_) : CompileJoda(pattern, compiled.pieces_);
  if (!is_mysql) {
    const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
    compiled.first_two_digit_year_ = CivilOf(today.time_since_epoch().count()).year - 80;
  }
  last_key = {std::string(pattern), is_mysql};
  return last = std::move(compiled);
}

bool DatePattern::HasZone() const {
  return std::ranges::any_of(pieces_,
                             [](const Piece& piece) { return piece.field >= kOffset && piece.field != kLiteral; });
}

std::string DatePattern::Print(const ZonedTime& time) const {
  const int64_t local = time.zone->ToLocal(time.instant);
  std::string text;
  for (const Piece& piece : pieces_) {
    piece.field == kLiteral ? text.append(piece.text) : text.append(PrintPiece(piece, time, local));
  }
  return text;
}

ZonedTime DatePattern::Read(std::string_view text) const {
  Text rest = text;
  const Zone* zone = Zone::Find("UTC");
  std::vector<std::pair<Field, int64_t>> values;
  const auto take = [&](const Piece& piece) {
    if (piece.field == kLiteral) return !rest.empty() && EqualsIgnoringCase(TakeFirst(rest), piece.text);
    if (piece.field == kOffset) return (zone = TakeOffset(rest)) != nullptr;
    if (piece.field == kZone) return (zone = TakeZone(rest)) != nullptr;
    if (piece.field == kZoneAbbreviation) return (zone = TakeAbbreviation(rest)) != nullptr;
    const std::optional<int64_t> value = TakeValue(rest, piece, first_two_digit_year_);
    if (value) values.emplace_back(piece.field, *value);
    return value.has_value();
  };
  if (!std::ranges::all_of(pieces_, take) || !rest.empty()) BadArgument("Invalid format: \"{}\"", Excerpt(text));
  const int64_t local = LocalTimeOf(values);
  if (zone->Skips(local)) BadArgument("Cannot parse \"{}\": a change of clocks skips that time", text);
  return {zone->ToInstant(local), zone};
}

}  // namespace firn::sql::natives
