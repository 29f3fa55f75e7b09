// Each gives NULL for a value that it cannot convert. DuckDB may call it on values that no row of the query holds.
#include <cmath>
#include <limits>

#include "sql/natives/adapter.h"
#include "sql/natives/number_text.h"
#include "sql/natives/time_text.h"

namespace firn::sql::natives {
namespace {

// Decimals travel as text, since a function has one type for each parameter.
std::optional<std::string> ToDecimal(std::string_view text, int32_t precision, int32_t scale) {
  const std::optional<Int128> unscaled = ParseDecimal(text, precision, scale);
  if (!unscaled) return std::nullopt;
  return DecimalText(*unscaled, scale);
}

float ToReal(double value) { return static_cast<float>(value); }

// As Java's cast does.
std::optional<int64_t> Saturate(double value) {
  if (std::isnan(value)) return std::nullopt;
  if (value >= 0x1p63) return std::numeric_limits<int64_t>::max();
  return value <= -0x1p63 ? std::numeric_limits<int64_t>::min() : static_cast<int64_t>(value);
}

std::optional<Date> ToDate(std::string_view text) {
  const std::optional<int64_t> days = ParseDate(text);
  if (!days) return std::nullopt;
  return Date{static_cast<int32_t>(*days)};
}

std::optional<int64_t> ToTimeUnits(std::string_view text, int32_t precision) {
  const std::optional<WrittenTime> time = ParseTime(text);
  return time ? time->LocalUnits(precision) : std::nullopt;
}

std::optional<int64_t> ToTimestampUnits(std::string_view text, int32_t precision, bool zoned) {
  const std::optional<WrittenTime> time = ParseTimestamp(text);
  if (!time) return std::nullopt;
  return zoned ? time->InstantUnits(precision) : time->LocalUnits(precision);
}

std::string WrittenZone(std::string_view text) {
  const std::optional<WrittenTime> time = ParseTimestamp(text);
  return time && time->zone != nullptr ? time->zone->name() : "UTC";
}

std::optional<int64_t> Narrow(Int128 value) {
  if (value != static_cast<int64_t>(value)) return std::nullopt;
  return static_cast<int64_t>(value);
}

// Halves round up.
std::optional<int64_t> Rescale(int64_t units, int32_t from_precision, int32_t to_precision) {
  const Int128 nanos = Int128{units} * (UnitsPerSecond(9) / UnitsPerSecond(from_precision));
  const Int128 step = PowerOfTen(9 - to_precision);
  const Int128 raised = nanos + step / 2;
  const Int128 rounded = raised - (raised % step + step) % step;
  return Narrow(rounded / (UnitsPerSecond(9) / UnitsPerSecond(to_precision)));
}

std::optional<int64_t> ToLocalUnits(int64_t units, int32_t precision, std::string_view zone) {
  const int64_t per_micro = UnitsPerSecond(precision) / kMicrosPerSecond;
  return Narrow(Int128{units} + Zone::Named(zone).OffsetAt(FloorDivide(units, per_micro)) * per_micro);
}

Date DateOfUnits(int64_t units, int32_t precision) {
  return {static_cast<int32_t>(FloorDivide(units, UnitsPerSecond(precision) * 86400))};
}

std::string TextOfDate(Date date) { return DateText(date.days); }

}  // namespace

void AddCasts(Registry& registry) {
  registry.Add<ParseBoolean>("firn_cast_boolean");
  registry.Add<ParseBigint>("firn_cast_bigint");
  registry.Add<ParseDouble>("firn_cast_double");
  registry.Add<ParseReal>("firn_cast_real");
  registry.Add<ToDecimal>("firn_cast_decimal");
  registry.Add<ToDate>("firn_cast_date");
  registry.Add<ToTimeUnits>("firn_cast_time");
  registry.Add<ToTimestampUnits>("firn_cast_timestamp");
  registry.Add<WrittenZone>("firn_cast_zone");
  registry.Add<ToReal>("firn_narrow_real");
  registry.Add<Saturate>("firn_saturate");
  registry.Add<Rescale>("firn_rescale_units");
  registry.Add<ToLocalUnits>("firn_local_units");
  registry.Add<DateOfUnits>("firn_date_of_units");
  registry.Add<ScientificText>("firn_show_double");
  registry.Add<ScientificRealText>("firn_show_real");
  registry.Add<TextOfDate>("firn_show_date");
  registry.Add<TimeText>("firn_show_time");
  registry.Add<TimestampText>("firn_show_timestamp");
  registry.Add<DayIntervalText>("firn_show_days");
  registry.Add<MonthIntervalText>("firn_show_months");
}

}  // namespace firn::sql::natives
