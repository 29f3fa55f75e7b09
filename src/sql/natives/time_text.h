#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sql/natives/calendar.h"

// Times to and from text, as Trino's literals and casts have them. They count units: microseconds, or nanoseconds if
// the precision is over 6.
namespace firn::sql::natives {

constexpr int64_t UnitsPerSecond(int precision) { return precision > 6 ? 1000 * kMicrosPerSecond : kMicrosPerSecond; }

struct WrittenTime {
  int64_t seconds = 0;        // Local.
  std::string_view fraction;  // Its digits.
  const Zone* zone = nullptr;
  bool was_skipped = false;  // By a change of clocks, so that `seconds` is later than what was written.

  // Rounded to the precision. Nothing if it is out of range.
  std::optional<int64_t> LocalUnits(int precision) const;
  std::optional<int64_t> InstantUnits(int precision) const;
};

std::optional<int64_t> ParseDate(std::string_view text);
std::optional<WrittenTime> ParseTime(std::string_view text);
std::optional<WrittenTime> ParseTimestamp(std::string_view text);

std::string DateText(int64_t days);
std::string TimeText(int64_t units, int precision);
std::string TimestampText(int64_t local_units, int precision);
std::string DayIntervalText(int64_t millis);
std::string MonthIntervalText(int64_t months);

}  // namespace firn::sql::natives
