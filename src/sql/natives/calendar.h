#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The proleptic Gregorian calendar and time zones. Times count microseconds from 1970; a local time is what the wall
// clock shows, counted as if in UTC.
namespace firn::sql {

constexpr int64_t kMicrosPerMilli = 1000;
constexpr int64_t kMicrosPerSecond = 1000 * kMicrosPerMilli;
constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
constexpr int64_t kMicrosPerDay = 24 * kMicrosPerHour;

// Both round down. The divisor is positive.
constexpr int64_t FloorDivide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }
constexpr int64_t FloorModulo(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

struct Civil {
  int64_t year = 1970;
  int64_t month = 1;
  int64_t day = 1;
};

Civil CivilOf(int64_t days);
int64_t DaysOf(const Civil& date);
int64_t DaysInMonth(int64_t year, int64_t month);
// Monday is 1.
constexpr int64_t DayOfWeek(int64_t days) { return FloorModulo(days + 3, 7) + 1; }

struct IsoWeek {
  int64_t year;
  int64_t week;
};
IsoWeek IsoWeekOf(int64_t days);
int64_t MondayOf(const IsoWeek& week);

// Fails with NUMERIC_VALUE_OUT_OF_RANGE for a time that the engine cannot hold.
int64_t MicrosOf(int64_t days, int64_t micros_of_day = 0);

// Thread-safe.
class Zone {
 public:
  // Takes UTC, an offset such as +09:00, or a name such as Asia/Tokyo. Zones live as long as the process.
  static const Zone* Find(std::string_view name);
  // Fails with NOT_SUPPORTED.
  static const Zone& Named(std::string_view name);

  virtual ~Zone() = default;
  // As Trino prints it.
  virtual const std::string& name() const = 0;
  virtual int64_t OffsetAt(int64_t instant) const = 0;
  // A time that occurs twice is the earlier. One that a change of clocks skips is read with the offset from before.
  virtual int64_t ToInstant(int64_t local) const = 0;

  int64_t ToLocal(int64_t instant) const { return instant + OffsetAt(instant); }
  bool Skips(int64_t local) const { return ToLocal(ToInstant(local)) != local; }
};

// +09:00, with seconds if it has any.
std::string OffsetText(int64_t offset_micros, std::string_view separator = ":");

}  // namespace firn::sql
