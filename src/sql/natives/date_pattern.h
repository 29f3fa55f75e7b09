#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/natives/calendar.h"

namespace firn::sql::natives {

struct ZonedTime {
  int64_t instant;
  const Zone* zone;
};

// A pattern that prints and reads times to the millisecond, in English, as Joda-Time does for Trino.
class DatePattern {
 public:
  // In the order in which reading applies them.
  enum class Field {
    kYear,
    kYearOfEra,
    kWeekYear,
    kMonth,
    kDayOfYear,
    kWeek,
    kDay,
    kDayOfWeek,
    kHalfDay,
    kHour,
    kHourFromOne,
    kHourOfHalfDay,
    kHourOfHalfDayFromOne,
    kMinute,
    kSecond,
    kMilli,
    kEra,
    kCentury,
    kOffset,
    kZone,
    kZoneAbbreviation,
    kLiteral,
  };
  enum class Style { kNumber, kTwoDigits, kShortName, kName, kFraction };

  struct Piece {
    Field field;
    size_t least_digits = 1;  // When printing.
    size_t most_digits = 2;   // When reading.
    Style style = Style::kNumber;
    std::string text;  // A literal, or what stands between the hours and minutes of an offset.
  };

  // Each result lasts until the thread's next call.
  static const DatePattern& Joda(std::string_view pattern);   // yyyy-MM-dd
  static const DatePattern& MySql(std::string_view pattern);  // %Y-%m-%d

  bool HasZone() const;
  std::string Print(const ZonedTime& time) const;
  // A time that names no zone is in UTC.
  ZonedTime Read(std::string_view text) const;

 private:
  static const DatePattern& Remembered(std::string_view pattern, bool is_mysql);

  std::vector<Piece> pieces_;
  int64_t first_two_digit_year_ = 1970;
};

// Reads ISO 8601. A time that has no offset is in UTC.
ZonedTime ReadIsoTime(std::string_view text);

// Reads Z, +09, +0930 or +09:30 from the start of the text.
const Zone* TakeOffset(std::string_view& text);

}  // namespace firn::sql::natives
