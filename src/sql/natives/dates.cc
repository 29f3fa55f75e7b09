// Arithmetic on dates and times. Like Trino's, it works on whole milliseconds.

#include <algorithm>
#include <array>
#include <cmath>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/calendar.h"
#include "sql/natives/lists.h"

namespace firn::sql::natives {
namespace {

using Text = std::string_view;

struct Unit {
  Text name;
  int64_t micros;
  int64_t months;

  bool IsOfClock() const { return months == 0 && micros < kMicrosPerDay; }
};

constexpr std::array<Unit, 9> kUnits = {{{"day", kMicrosPerDay, 0},
                                         {"month", 0, 1},
                                         {"hour", kMicrosPerHour, 0},
                                         {"year", 0, 12},
                                         {"week", 7 * kMicrosPerDay, 0},
                                         {"minute", kMicrosPerMinute, 0},
                                         {"second", kMicrosPerSecond, 0},
                                         {"quarter", 0, 3},
                                         {"millisecond", kMicrosPerMilli, 0}}};

const Unit& UnitOf(Text name) {
  auto found = std::ranges::find(kUnits, name, &Unit::name);
  if (found == kUnits.end()) found = std::ranges::find(kUnits, AsciiLower(name), &Unit::name);
  if (found == kUnits.end()) BadArgument("'{}' is not a valid unit of time", Excerpt(name));
  return *found;
}

const Unit& DateUnitOf(Text name) {
  const Unit& unit = UnitOf(name);
  if (unit.IsOfClock()) BadArgument("'{}' is not a valid DATE field", name);
  return unit;
}

const Unit& ClockUnitOf(Text name) {
  const Unit& unit = UnitOf(name);
  if (!unit.IsOfClock()) BadArgument("'{}' is not a valid TIME field", name);
  return unit;
}

int64_t DayOf(int64_t micros) { return FloorDivide(micros, kMicrosPerDay); }
int64_t TimeOfDay(int64_t micros) { return FloorModulo(micros, kMicrosPerDay); }
int64_t Floor(int64_t micros, int64_t unit) { return micros - FloorModulo(micros, unit); }
Date DateOf(int64_t micros) { return {static_cast<int32_t>(DayOf(micros))}; }

int64_t Checked(Int128 micros) {
  const auto clamped = static_cast<int64_t>(std::clamp<Int128>(micros, INT64_MIN, INT64_MAX));
  return MicrosOf(DayOf(clamped), TimeOfDay(clamped));
}

int64_t Truncate(const Unit& unit, int64_t local) {
  if (unit.micros > kMicrosPerDay) return MicrosOf(DayOf(local) - DayOfWeek(DayOf(local)) + 1);
  if (unit.months == 0) return Floor(local, unit.micros);
  const Civil date = CivilOf(DayOf(local));
  return MicrosOf(DaysOf({date.year, date.month - (date.month - 1) % unit.months, 1}));
}

int64_t Add(const Unit& unit, int64_t count, int64_t local) {
  if (unit.months == 0) return Checked(Int128{count} * unit.micros + local);
  const Civil date = CivilOf(DayOf(local));
  const int64_t months = date.month - 1 + std::clamp<int64_t>(count, INT32_MIN, INT32_MAX) * unit.months;
  const int64_t year = date.year + FloorDivide(months, 12);
  const int64_t month = FloorModulo(months, 12) + 1;
  return MicrosOf(DaysOf({year, month, std::min(date.day, DaysInMonth(year, month))}), TimeOfDay(local));
}

// Whole units. From the 31st to the last day of a shorter month is a whole month.
int64_t Difference(const Unit& unit, int64_t from, int64_t to) {
  if (unit.months == 0) {
    return (FloorDivide(to, kMicrosPerMilli) - FloorDivide(from, kMicrosPerMilli)) / (unit.micros / kMicrosPerMilli);
  }
  if (to < from) return -Difference(unit, to, from);
  const Civil first = CivilOf(DayOf(from));
  const Civil last = CivilOf(DayOf(to));
  const std::pair start(std::min(first.day, DaysInMonth(last.year, last.month)), TimeOfDay(from) / kMicrosPerMilli);
  const bool is_short = std::pair(last.day, TimeOfDay(to) / kMicrosPerMilli) < start;
  return ((last.year - first.year) * 12 + last.month - first.month - (is_short ? 1 : 0)) / unit.months;
}

// Unlike in a literal, a time that occurs twice is the later one east of Greenwich.
int64_t InstantOf(int64_t local, const Zone& zone) {
  return zone.Skips(local) ? zone.ToInstant(local) : local - zone.OffsetAt(local - zone.OffsetAt(local));
}

// Keeps the offset that the time had before it was changed, where that is valid.
int64_t InstantOf(int64_t local, const Zone& zone, int64_t offset) {
  return zone.OffsetAt(local - offset) == offset ? local - offset : InstantOf(local, zone);
}

Date TruncateDate(Text unit, Date date) { return DateOf(Truncate(DateUnitOf(unit), MicrosOf(date.days))); }
Timestamp TruncateTimestamp(Text unit, Timestamp time) { return {Truncate(UnitOf(unit), time.micros)}; }
Timestamp TruncateTime(Text unit, Timestamp time) { return {Truncate(ClockUnitOf(unit), time.micros)}; }

Instant TruncateZoned(Text unit_name, Instant time, Text zone_name) {
  const Unit& unit = UnitOf(unit_name);
  const Zone& zone = Zone::Named(zone_name);
  const int64_t offset = zone.OffsetAt(time.micros);
  const int64_t local = Truncate(unit, time.micros + offset);
  return {unit.IsOfClock() ? local - offset : InstantOf(local, zone, offset)};
}

Date AddToDate(Text unit, int64_t count, Date date) {
  return DateOf(Add(DateUnitOf(unit), count, MicrosOf(date.days)));
}
Timestamp AddToTimestamp(Text unit, int64_t count, Timestamp time) { return {Add(UnitOf(unit), count, time.micros)}; }

Timestamp AddToTime(Text unit, int64_t count, Timestamp time) {
  const int64_t micros = ClockUnitOf(unit).micros;
  return {TimeOfDay(time.micros + count % (kMicrosPerDay / micros) * micros)};
}

// Hours elapse, and days keep the time on the wall clock.
Instant AddToZoned(Text unit_name, int64_t count, Instant time, Text zone_name) {
  const Unit& unit = UnitOf(unit_name);
  if (unit.IsOfClock()) return {Add(unit, count, time.micros)};
  const Zone& zone = Zone::Named(zone_name);
  const int64_t offset = zone.OffsetAt(time.micros);
  return {InstantOf(Add(unit, count, time.micros + offset), zone, offset)};
}

int64_t DiffDates(Text unit, Date from, Date to) {
  return Difference(DateUnitOf(unit), MicrosOf(from.days), MicrosOf(to.days));
}

int64_t DiffTimestamps(Text unit, Timestamp from, Timestamp to) {
  return Difference(UnitOf(unit), from.micros, to.micros);
}
int64_t DiffTimes(Text unit, Timestamp from, Timestamp to) {
  return (to.micros - from.micros) / ClockUnitOf(unit).micros;
}

int64_t DiffZoned(Text unit_name, Instant from, Instant to, Text zone_name) {
  const Unit& unit = UnitOf(unit_name);
  if (unit.IsOfClock()) return Difference(unit, from.micros, to.micros);
  const Zone& zone = Zone::Named(zone_name);
  return Difference(unit, zone.ToLocal(from.micros), zone.ToLocal(to.micros));
}

// To so many digits of a second.
template <typename Time>
Time Round(Time time, int32_t digits) noexcept {
  int64_t unit = kMicrosPerSecond;
  for (; digits > 0 && unit > 1; --digits) unit /= 10;
  return {Floor(time.micros + unit / 2, unit)};
}

Timestamp ToLocal(Instant time, Text zone) { return {Zone::Named(zone).ToLocal(time.micros)}; }
Instant ToInstant(Timestamp time, Text zone) { return {InstantOf(time.micros, Zone::Named(zone))}; }
int64_t OffsetMinutes(Instant time, Text zone) { return Zone::Named(zone).OffsetAt(time.micros) / kMicrosPerMinute; }
Text ZoneName(Text zone) { return Zone::Named(zone).name(); }

// Functions differ in the name of this error.
Text ZoneArgumentName(Text zone) {
  if (Zone::Find(zone) == nullptr) BadArgument("'{}' is not a valid time zone", Excerpt(zone));
  return ZoneName(zone);
}

std::string OffsetZoneName(int64_t minutes) {
  if (minutes < -14 * 60 || minutes > 14 * 60) BadArgument("Invalid offset minutes {}", minutes);
  return Zone::Named(OffsetText(minutes * kMicrosPerMinute)).name();
}

Instant FromUnixTime(double seconds) {
  const double exact = std::isnan(seconds) ? 0 : seconds * 1000;
  const double millis = std::floor(exact) + (exact - std::floor(exact) >= 0.5 ? 1 : 0);
  if (!(std::abs(millis) < 0x1p51)) BadArgument("Millis overflow: {}", millis);
  return {static_cast<int64_t>(millis) * kMicrosPerMilli};
}

double ToUnixTime(Instant time) noexcept {
  return static_cast<double>(FloorDivide(time.micros, kMicrosPerMilli)) / 1000 +
         static_cast<double>(FloorModulo(time.micros, kMicrosPerMilli)) / 1e6;
}

std::vector<Timestamp> Sequence(Timestamp first, Timestamp last, int64_t step, Text unit_name) {
  const Unit& unit = UnitOf(unit_name);
  // Less than a unit in the wrong direction is wrong too.
  SequenceLength((last.micros > first.micros ? 1 : 0) - (last.micros < first.micros ? 1 : 0), step);
  const Int128 distance = unit.months == 0 ? (Int128{last.micros} - first.micros) / unit.micros
                                           : Difference(unit, first.micros, last.micros);
  std::vector<Timestamp> times(SequenceLength(distance, step));
  for (size_t i = 0; i < times.size(); ++i) times[i] = {Add(unit, static_cast<int64_t>(i) * step, first.micros)};
  return times;
}

}  // namespace

void AddDates(Registry& registry) {
  registry.Add<TruncateDate>("firn_date_trunc_date");
  registry.Add<TruncateTime>("firn_date_trunc_time");
  registry.Add<TruncateTimestamp>("firn_date_trunc");
  registry.Add<TruncateZoned>("firn_date_trunc_zoned");
  registry.Add<AddToDate>("firn_date_add_date");
  registry.Add<AddToTime>("firn_date_add_time");
  registry.Add<AddToTimestamp>("firn_date_add");
  registry.Add<AddToZoned>("firn_date_add_zoned");
  registry.Add<DiffDates>("firn_date_diff_date");
  registry.Add<DiffTimes>("firn_date_diff_time");
  registry.Add<DiffTimestamps>("firn_date_diff");
  registry.Add<DiffZoned>("firn_date_diff_zoned");
  registry.Add<Round<Timestamp>>("firn_round_timestamp");
  registry.Add<Round<Instant>>("firn_round_instant");
  registry.Add<ToLocal>("firn_to_local");
  registry.Add<ToInstant>("firn_to_instant");
  registry.Add<OffsetMinutes>("firn_offset_minutes");
  registry.Add<ZoneName>("firn_zone_name");
  registry.Add<ZoneArgumentName>("firn_zone_argument_name");
  registry.Add<OffsetZoneName>("firn_offset_zone_name");
  registry.Add<FromUnixTime>("firn_from_unixtime");
  registry.Add<ToUnixTime>("firn_to_unixtime");
  registry.Add<Sequence>("firn_time_sequence");
}

}  // namespace firn::sql::natives
