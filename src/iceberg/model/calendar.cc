#include "iceberg/model/calendar.h"

#include <chrono>

namespace firn::iceberg {
namespace {

// The calendar repeats after this, so any date can be moved into std::chrono's range.
constexpr int64_t kYearsPerCycle = 400;
constexpr int64_t kDaysPerCycle = 146'097;

}  // namespace

CivilDate DateOfDay(int64_t days_since_1970) {
  const int64_t cycles = FloorDivide(days_since_1970, kDaysPerCycle);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(days_since_1970 - (cycles * kDaysPerCycle)))};
  return {static_cast<int>(date.year()) + (cycles * kYearsPerCycle),
          static_cast<int>(static_cast<unsigned>(date.month())), static_cast<int>(static_cast<unsigned>(date.day()))};
}

std::optional<int64_t> DayOfDate(const CivilDate& date) {
  if (date.month < 1 || date.month > 12 || date.day < 1 || date.day > 31 || !std::in_range<int32_t>(date.year))
    return std::nullopt;
  const int64_t cycles = FloorDivide(date.year, kYearsPerCycle);
  const auto shifted =
      std::chrono::year(static_cast<int>(date.year - (cycles * kYearsPerCycle))) / date.month / date.day;
  if (!shifted.ok()) return std::nullopt;
  return std::chrono::sys_days(shifted).time_since_epoch().count() + (cycles * kDaysPerCycle);
}

}  // namespace firn::iceberg
