#include "sql/natives/time_text.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "platform/base/text.h"
#include "sql/natives/number_text.h"

namespace firn::sql::natives {
namespace {

constexpr int64_t kSecondsPerDay = 86400;
// Of the years that microseconds in 64 bits can reach.
constexpr int64_t kMaxSeconds = 9'000'000'000'000;

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<int64_t> TakeField(std::string_view& text, int64_t least, int64_t most) {
  const std::string_view digits = TakeDigits(text);
  const std::optional<int64_t> number = digits.size() <= 2 ? ParseInteger(digits) : std::nullopt;
  return number >= least && number <= most ? number : std::nullopt;
}

std::optional<int64_t> TakeDate(std::string_view& text, size_t least_year_digits) {
  const bool negative = !ConsumePrefix(text, "+") && ConsumePrefix(text, "-");
  const std::string_view digits = TakeDigits(text);
  if (digits.size() < least_year_digits || digits.size() > 7 || !ConsumePrefix(text, "-")) return std::nullopt;
  const int64_t year = ParseInteger(digits).value() * (negative ? -1 : 1);
  const std::optional<int64_t> month = TakeField(text, 1, 12);
  if (!month || !ConsumePrefix(text, "-")) return std::nullopt;
  const std::optional<int64_t> day = TakeField(text, 1, DaysInMonth(year, *month));
  if (!day) return std::nullopt;
  return DaysOf({year, *month, *day});
}

std::optional<WrittenTime> TakeTime(std::string_view& text) {
  const std::optional<int64_t> hour = TakeField(text, 0, 23);
  const std::optional<int64_t> minute = ConsumePrefix(text, ":") ? TakeField(text, 0, 59) : std::nullopt;
  if (!hour || !minute) return std::nullopt;
  WrittenTime time{.seconds = *hour * 3600 + *minute * 60};
  if (!ConsumePrefix(text, ":")) return time;
  const std::optional<int64_t> second = TakeField(text, 0, 59);
  if (!second) return std::nullopt;
  time.seconds += *second;
  if (!ConsumePrefix(text, ".")) return time;
  time.fraction = TakeDigits(text);
  return time.fraction.empty() ? std::nullopt : std::optional(time);
}

}  // namespace

std::optional<int64_t> WrittenTime::LocalUnits(int precision) const {
  const Int128 per_second = UnitsPerSecond(precision);
  const Int128 rounded = ParseDecimal(fmt::format("0.{}", fraction), precision + 1, precision).value();
  const Int128 units = seconds * per_second + rounded * (per_second / PowerOfTen(precision));
  if (units != static_cast<int64_t>(units)) return std::nullopt;
  return static_cast<int64_t>(units);
}

std::optional<int64_t> WrittenTime::InstantUnits(int precision) const {
  if (zone == nullptr) return LocalUnits(precision);
  return WrittenTime{zone->ToInstant(seconds * kMicrosPerSecond) / kMicrosPerSecond, fraction}.LocalUnits(precision);
}

std::optional<int64_t> ParseDate(std::string_view text) {
  text = Trim(text);
  const std::optional<int64_t> days = TakeDate(text, 1);
  return days && text.empty() && std::abs(*days) < std::numeric_limits<int32_t>::max() ? days : std::nullopt;
}

std::optional<WrittenTime> ParseTime(std::string_view text) {
  const std::optional<WrittenTime> time = TakeTime(text);
  return text.empty() ? time : std::nullopt;
}

std::optional<WrittenTime> ParseTimestamp(std::string_view text) {
  text = Trim(text);
  const std::optional<int64_t> days = TakeDate(text, 4);
  if (!days || std::abs(*days) * kSecondsPerDay > kMaxSeconds) return std::nullopt;
  std::optional<WrittenTime> time = WrittenTime();
  if (text.size() > 1 && text[0] == ' ' && HasOnly(text.substr(1, 1), "0123456789")) {
    text.remove_prefix(1);
    time = TakeTime(text);
  }
  if (!time) return std::nullopt;
  time->seconds += *days * kSecondsPerDay;
  if (text.empty()) return time;
  time->zone = Zone::Find(Trim(text));
  if (time->zone == nullptr) return std::nullopt;
  const int64_t shown = time->zone->ToLocal(time->zone->ToInstant(time->seconds * kMicrosPerSecond)) / kMicrosPerSecond;
  time->was_skipped = std::exchange(time->seconds, shown) != shown;
  return time;
}

std::string DateText(int64_t days) {
  const Civil date = CivilOf(days);
  return fmt::format("{}{:04}-{:02}-{:02}", date.year < 0 ? "-" : "", std::abs(date.year), date.month, date.day);
}

std::string TimeText(int64_t units, int precision) {
  const int64_t per_second = UnitsPerSecond(precision);
  const int64_t seconds = units / per_second;
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (precision == 0) return text;
  const int64_t step = per_second / static_cast<int64_t>(PowerOfTen(precision));
  return fmt::format("{}.{:0{}}", text, units % per_second / step, precision);
}

std::string TimestampText(int64_t local_units, int precision) {
  const int64_t per_day = UnitsPerSecond(precision) * kSecondsPerDay;
  const int64_t days = FloorDivide(local_units, per_day);
  return fmt::format("{}{} {}", CivilOf(days).year > 9999 ? "+" : "", DateText(days),
                     TimeText(FloorModulo(local_units, per_day), precision));
}

std::string DayIntervalText(int64_t millis) {
  constexpr int64_t kPerDay = kSecondsPerDay * 1000;
  return fmt::format("{}{} {}", millis < 0 ? "-" : "", std::abs(millis / kPerDay),
                     TimeText(std::abs(millis % kPerDay) * kMicrosPerMilli, 3));
}

std::string MonthIntervalText(int64_t months) {
  return fmt::format("{}{}-{}", months < 0 ? "-" : "", std::abs(months / 12), std::abs(months % 12));
}

}  // namespace firn::sql::natives
