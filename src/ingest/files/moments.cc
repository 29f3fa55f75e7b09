#include "ingest/files/moments.h"

#include <algorithm>
#include <array>
#include <span>

#include "iceberg/model/calendar.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

constexpr int64_t kNanosPerSecond = 1'000'000'000;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr int kFirstShortYear = 69;  // As in POSIX: 69 is 1969, and 68 is 2068.

constexpr std::array<std::string_view, 12> kMonths = {"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};

struct Digits {
  int value = 0;
  int count = 0;

  bool IsShort() const { return count == 1 || count == 2; }
};

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  char Peek() const { return rest_.empty() ? '\0' : rest_[0]; }

  bool Take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool TakeWord(std::string_view word) {
    if (!EqualsIgnoringCase(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  void SkipSpaces() {
    while (Peek() == ' ' || Peek() == kNoBreakSpace) rest_.remove_prefix(1);
  }

  // What stands between a month's name and a number.
  void SkipPunctuation() {
    static_cast<void>(Take('.') || Take(',') || Take('-') || Take('/'));
    SkipSpaces();
  }

  Digits TakeDigits(int most = 9) {
    Digits digits;
    for (; digits.count < most && IsDigit(Peek()); ++digits.count, rest_.remove_prefix(1)) {
      digits.value = (digits.value * 10) + (rest_[0] - '0');
    }
    return digits;
  }

  // The position, from 1, of the name that the next word is or abbreviates; or 0.
  int TakeName(std::span<const std::string_view> names) {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, IsLetter));
    for (size_t i = 0; word.size() >= 3 && i < names.size(); ++i) {
      if (!EqualsIgnoringCase(names[i].substr(0, word.size()), word)) continue;
      rest_.remove_prefix(word.size());
      SkipPunctuation();
      return static_cast<int>(i) + 1;
    }
    return 0;
  }

 private:
  std::string_view rest_;
};

std::optional<int64_t> DayOf(Digits year, Digits month, Digits day, const Spelling& spelling) {
  if (year.count == 2 && spelling.short_years) year = {year.value + (year.value < kFirstShortYear ? 2000 : 1900), 4};
  if (year.count != 4 || !month.IsShort() || !day.IsShort()) return std::nullopt;
  return iceberg::DayOfDate({year.value, month.value, day.value});
}

std::optional<int64_t> TakeDateAfterMonthName(Cursor& cursor, int month, const Spelling& spelling) {
  const Digits day = cursor.TakeDigits();
  cursor.SkipPunctuation();
  return DayOf(cursor.TakeDigits(), {month, 2}, day, spelling);
}

std::optional<int64_t> TakeDateAfterYearSign(Cursor& cursor, Digits year, const Spelling& spelling) {
  const Digits month = cursor.TakeDigits();
  if (!cursor.TakeWord("月")) return std::nullopt;
  const Digits day = cursor.TakeDigits();
  return cursor.TakeWord("日") ? DayOf(year, month, day, spelling) : std::nullopt;
}

std::optional<int64_t> TakeDate(Cursor& cursor, const Spelling& spelling) {
  if (IsLetter(cursor.Peek())) {
    cursor.TakeName(kWeekdays);
    if (const int month = cursor.TakeName(kMonths)) return TakeDateAfterMonthName(cursor, month, spelling);
  }
  const Digits first = cursor.TakeDigits();
  if (first.count == 8 && !spelling.inferred) {
    return iceberg::DayOfDate({first.value / 10'000, first.value / 100 % 100, first.value % 100});
  }
  const char separator = cursor.Peek();
  const bool separated = cursor.Take('-') || cursor.Take('/') || cursor.Take('.');
  if (!separated && cursor.TakeWord("年")) return TakeDateAfterYearSign(cursor, first, spelling);
  const bool year_first = first.count == 4 || spelling.order == DateOrder::kYearFirst;
  if (!IsDigit(cursor.Peek())) {
    cursor.SkipSpaces();
    const Digits month{cursor.TakeName(kMonths), 2};
    const Digits last = cursor.TakeDigits();
    return year_first ? DayOf(first, month, last, spelling) : DayOf(last, month, first, spelling);
  }
  const Digits second = cursor.TakeDigits();
  if (!separated || !cursor.Take(separator)) return std::nullopt;
  const Digits third = cursor.TakeDigits();
  if (year_first) return DayOf(first, second, third, spelling);
  if (spelling.order == DateOrder::kMonthFirst) return DayOf(third, first, second, spelling);
  // Those who write dots put the day first.
  const bool day_first = spelling.order == DateOrder::kDayFirst || separator == '.' || first.value == second.value;
  return day_first ? DayOf(third, second, first, spelling) : std::nullopt;
}

std::optional<int64_t> TakeTime(Cursor& cursor) {
  Digits hour = cursor.TakeDigits();
  if (!hour.IsShort() || !cursor.Take(':')) return std::nullopt;
  const Digits minute = cursor.TakeDigits();
  Digits second{0, 2};
  int64_t nanos = 0;
  if (cursor.Take(':')) {
    second = cursor.TakeDigits();
    if (cursor.Take('.') || cursor.Take(',')) {
      const Digits fraction = cursor.TakeDigits();
      nanos = fraction.value;
      for (int place = fraction.count; place < 9; ++place) nanos *= 10;
    }
  }
  cursor.SkipSpaces();
  if (IsLetter(cursor.Peek())) {
    const bool afternoon = cursor.TakeWord("pm");
    if (afternoon || cursor.TakeWord("am")) {
      if (hour.value < 1 || hour.value > 12) return std::nullopt;
      hour.value = (hour.value % 12) + (afternoon ? 12 : 0);
      cursor.SkipSpaces();
    }
  }
  if (hour.value > 23 || minute.count != 2 || minute.value > 59 || second.count != 2 || second.value > 59) {
    return std::nullopt;
  }
  return (((hour.value * 3600) + (minute.value * 60) + second.value) * kNanosPerSecond) + nanos;
}

}  // namespace

std::optional<Moment> ParseMoment(std::string_view text, const Spelling& spelling) {
  Moment moment;
  Cursor cursor(text);
  const bool time_only = text.size() > 2 && (text[1] == ':' || text[2] == ':');
  if (!time_only) {
    moment.days = TakeDate(cursor, spelling);
    if (!moment.days) return std::nullopt;
    if (cursor.rest().empty()) return moment;
    static_cast<void>(cursor.Take('T') || cursor.Take('t') || cursor.Take(','));
    cursor.SkipSpaces();
  }
  moment.nanos = TakeTime(cursor);
  if (!moment.nanos) return std::nullopt;
  if (cursor.rest().empty()) return moment;
  moment.utc_offset_seconds = ParseUtcOffset(cursor.rest());
  return moment.utc_offset_seconds ? std::optional(moment) : std::nullopt;
}

std::optional<int> ParseUtcOffset(std::string_view text) {
  if (text == "Z" || text == "z") return 0;
  Cursor cursor(text);
  if (IsLetter(cursor.Peek()) && (cursor.TakeWord("utc") || cursor.TakeWord("gmt")) && cursor.rest().empty()) return 0;
  const bool west = cursor.Take('-');
  if (!west && !cursor.Take('+')) return std::nullopt;
  const Digits hours = cursor.TakeDigits(2);
  const bool has_minutes = cursor.Take(':') || !cursor.rest().empty();
  const Digits minutes = has_minutes ? cursor.TakeDigits(2) : Digits{0, 2};
  if (!hours.IsShort() || hours.value > 18 || minutes.count != 2 || minutes.value > 59 || !cursor.rest().empty()) {
    return std::nullopt;
  }
  return ((hours.value * 60) + minutes.value) * (west ? -60 : 60);
}

std::optional<int64_t> ToUnits(const Moment& moment, const iceberg::Type& type, const Spelling& spelling) {
  using enum iceberg::TypeKind;
  const bool zoned = type.kind == kTimestampTz || type.kind == kTimestampTzNs;
  std::optional<int> offset = moment.utc_offset_seconds;
  if (zoned && !offset) offset = spelling.utc_offset_seconds;
  if (zoned != offset.has_value() || moment.days.has_value() == (type.kind == kTime)) return std::nullopt;
  int64_t fraction = moment.nanos.value_or(0);
  if (type.kind == kDate) return fraction != 0 || (moment.nanos && spelling.inferred) ? std::nullopt : moment.days;

  const int64_t per_second = iceberg::UnitsPerSecond(type);
  if (per_second != kNanosPerSecond) {
    if (fraction % 1000 != 0) return std::nullopt;
    fraction /= 1000;
  }
  const int64_t seconds = (moment.days.value_or(0) * kSecondsPerDay) - offset.value_or(0);
  const iceberg::Int128 units = (iceberg::Int128{seconds} * per_second) + fraction;
  return units >= INT64_MIN && units <= INT64_MAX ? std::optional(static_cast<int64_t>(units)) : std::nullopt;
}

}  // namespace firn::ingest
