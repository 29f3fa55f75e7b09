#pragma once

#include <cstdint>

#include "iceberg/model/value.h"

// The proleptic Gregorian calendar for every day that Iceberg can hold; std::chrono stops at the year 32767.
namespace firn::iceberg {

struct CivilDate {
  int64_t year = 1970;
  int month = 1;
  int day = 1;

  bool operator==(const CivilDate&) const = default;
};

CivilDate DateOfDay(int64_t days_since_1970);
// Nothing for a date such as 30 February.
std::optional<int64_t> DayOfDate(const CivilDate& date);

}  // namespace firn::iceberg
