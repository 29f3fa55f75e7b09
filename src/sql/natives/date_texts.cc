// Dates, times and durations to and from text.

#include <array>
#include <cmath>
#include <cstdlib>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/date_pattern.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

// Reads ISO 8601: a calendar, ordinal or week date, and perhaps a time and an offset. Later fields may be left out.
class IsoReader {
 public:
  explicit IsoReader(Text text) : text_(text), rest_(text) {}

  int64_t TakeDays() {
    const bool is_negative = Take("-");
    if (!is_negative) Take("+");
    const int64_t year = TakeNumber(9, 0, 290000) * (is_negative ? -1 : 1);
    if (Take("-W")) {
      const int64_t monday = MondayOf({year, TakeNumber(2, 1, 53)});
      if (IsoWeekOf(monday).year != year) Reject();
      return Take("-") ? monday + TakeNumber(1, 1, 7) - 1 : monday;
    }
    if (!AtNumberAfter('-')) return DaysOf({year, 1, 1});
    Take("-");
    if (Digits().size() == 3) return DaysOf({year, 1, 1}) + TakeNumber(3, 1, 337 + DaysInMonth(year, 2)) - 1;
    const int64_t month = TakeNumber(2, 1, 12);
    return DaysOf({year, month, Take("-") ? TakeNumber(2, 1, DaysInMonth(year, month)) : 1});
  }

  ZonedTime TakeTime() {
    int64_t local = rest_.starts_with('T') ? 0 : MicrosOf(TakeDays());
    const Zone* zone = Zone::Find("UTC");
    if (Take("T") || Take("t")) {
      if (!Digits().empty()) local += TakeTimeOfDay();
      if (!rest_.empty()) zone = TakeOffset(rest_);
      if (zone == nullptr) Reject();
    }
    return {zone->ToInstant(local), zone};
  }

  void Finish() const {
    if (!rest_.empty()) Reject();
  }

 private:
  [[noreturn]] void Reject() const { BadArgument("Invalid format: \"{}\"", Excerpt(text_)); }
  bool Take(Text prefix) { return ConsumePrefix(rest_, prefix); }
  Text Digits() const { return rest_.substr(0, rest_.find_first_not_of("0123456789")); }
  bool AtNumberAfter(char mark) const { return rest_.size() > 1 && rest_[0] == mark && IsDigit(rest_[1]); }

  int64_t TakeNumber(size_t most_digits, int64_t least, int64_t most) {
    const Text digits = Digits().substr(0, most_digits);
    const std::optional<int64_t> value = ParseInteger(digits);
    if (!value || *value < least || *value > most) Reject();
    rest_.remove_prefix(digits.size());
    return *value;
  }

  // The last field may have a fraction, of which whole milliseconds count.
  int64_t TakeTimeOfDay() {
    int64_t unit = kMicrosPerHour;
    int64_t micros = TakeNumber(2, 0, 23) * unit;
    while (unit > kMicrosPerSecond && Take(":")) micros += TakeNumber(2, 0, 59) * (unit /= 60);
    if (!Take(".") && !Take(",")) return micros;
    const size_t digits = std::min<size_t>(Digits().size(), 9);
    int64_t millis = TakeNumber(9, 0, INT64_MAX) * (unit / kMicrosPerMilli);
    for (size_t i = 0; i < digits; ++i) millis /= 10;
    return micros + millis * kMicrosPerMilli;
  }

  Text text_;
  Text rest_;
};

Date FromIsoDate(Text text) {
  IsoReader reader(text);
  const int64_t days = reader.TakeDays();
  reader.Finish();
  return {static_cast<int32_t>(days)};
}

Instant IsoInstant(Text text) { return {ReadIsoTime(text).instant}; }
Text IsoZone(Text text) { return ReadIsoTime(text).zone->name(); }

std::string IsoDate(Date date) {
  const Civil civil = CivilOf(date.days);
  return fmt::format("{}{:04}-{:02}-{:02}", civil.year < 0 ? "-" : "", std::abs(civil.year), civil.month, civil.day);
}

std::string IsoTimestamp(Timestamp time, int32_t digits) {
  const Date date{static_cast<int32_t>(FloorDivide(time.micros, kMicrosPerDay))};
  const int64_t micros = FloorModulo(time.micros, kMicrosPerDay);
  std::string text = fmt::format("{}{}T{:02}:{:02}:{:02}.{:06}", CivilOf(date.days).year > 9999 ? "+" : "",
                                 IsoDate(date), micros / kMicrosPerHour, micros / kMicrosPerMinute % 60,
                                 micros / kMicrosPerSecond % 60, micros % kMicrosPerSecond);
  return text.erase(text.size() - static_cast<size_t>(digits == 0 ? 7 : 6 - digits));
}

std::string IsoZoned(Instant time, int32_t digits, Text zone) {
  const int64_t offset = Zone::Named(zone).OffsetAt(time.micros);
  return IsoTimestamp({time.micros + offset}, digits) + (offset == 0 ? "Z" : OffsetText(offset));
}

std::string PrintMySql(Timestamp time, Text pattern) {
  return DatePattern::MySql(pattern).Print({time.micros, Zone::Find("UTC")});
}

Timestamp ReadMySql(Text text, Text pattern) { return {DatePattern::MySql(pattern).Read(text).instant}; }

std::string PrintJoda(Timestamp time, Text pattern) {
  const DatePattern& compiled = DatePattern::Joda(pattern);
  if (compiled.HasZone()) BadArgument("format_datetime for TIMESTAMP type, cannot use 'Z' nor 'z' in format");
  return compiled.Print({time.micros, Zone::Find("UTC")});
}

std::string PrintJodaZoned(Instant time, Text pattern, Text zone) {
  return DatePattern::Joda(pattern).Print({time.micros, &Zone::Named(zone)});
}

Instant JodaInstant(Text text, Text pattern) { return {DatePattern::Joda(pattern).Read(text).instant}; }
Text JodaZone(Text text, Text pattern) { return DatePattern::Joda(pattern).Read(text).zone->name(); }

// In milliseconds, from text such as "3.81 d".
int64_t ParseDuration(Text text) {
  constexpr std::array<std::pair<Text, double>, 7> kMillis = {
      {{"ns", 1e-6}, {"us", 1e-3}, {"ms", 1}, {"s", 1e3}, {"m", 6e4}, {"h", 36e5}, {"d", 864e5}}};
  const Text trimmed = Trim(text);
  const Text number = trimmed.substr(0, trimmed.find_first_not_of("0123456789."));
  const bool is_number =
      !number.empty() && IsDigit(number[0]) && IsDigit(number.back()) && number.find('.') == number.rfind('.');
  for (const auto& [unit, millis] : kMillis) {
    if (!is_number || Trim(trimmed.substr(number.size())) != unit) continue;
    const double duration = std::strtod(std::string(number).c_str(), nullptr) * millis;
    if (duration < 0x1p63) return std::llround(duration);
  }
  BadArgument("duration is not a valid data duration string: {}", Excerpt(text));
}

std::string HumanReadableSeconds(double exact) {
  constexpr std::array<std::pair<Text, int64_t>, 5> kSeconds = {
      {{"week", 604800}, {"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}}};
  if (!std::isfinite(exact)) BadArgument("Invalid argument found: {}", exact);
  int64_t seconds = std::abs(exact) < 0x1p63 ? std::llround(std::abs(exact)) : INT64_MAX;
  std::vector<std::string> parts;
  for (const auto& [unit, size] : kSeconds) {
    const int64_t count = seconds / size;
    if (count > 0) parts.push_back(fmt::format("{} {}{}", count, unit, count > 1 ? "s" : ""));
    seconds %= size;
  }
  return parts.empty() ? "0 seconds" : Join(parts, ", ");
}

}  // namespace

ZonedTime ReadIsoTime(std::string_view text) {
  IsoReader reader(text);
  const ZonedTime time = reader.TakeTime();
  reader.Finish();
  return time;
}

void AddDateTexts(Registry& registry) {
  registry.Add<FromIsoDate>("firn_from_iso8601_date");
  registry.Add<IsoInstant>("firn_iso8601_instant");
  registry.Add<IsoZone>("firn_iso8601_zone");
  registry.Add<IsoDate>("firn_to_iso8601_date");
  registry.Add<IsoTimestamp>("firn_to_iso8601");
  registry.Add<IsoZoned>("firn_to_iso8601_zoned");
  registry.Add<PrintMySql>("firn_date_format");
  registry.Add<ReadMySql>("firn_date_parse");
  registry.Add<PrintJoda>("firn_format_datetime");
  registry.Add<PrintJodaZoned>("firn_format_datetime_zoned");
  registry.Add<JodaInstant>("firn_parse_datetime_instant");
  registry.Add<JodaZone>("firn_parse_datetime_zone");
  registry.Add<ParseDuration>("firn_parse_duration");
  registry.Add<HumanReadableSeconds>("firn_human_readable_seconds");
}

}  // namespace firn::sql::natives
