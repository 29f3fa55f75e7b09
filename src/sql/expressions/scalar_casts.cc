#include "sql/expressions/casts.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;

// The digits that a FLOAT, a DOUBLE and a BIGINT always hold exactly.
constexpr int kRealDigits = 7;
constexpr int kDoubleDigits = 15;
constexpr int kBigintDigits = 18;

Conversion Plain() { return {"CAST($1 AS ${result})"}; }

Conversion DecimalFromText(std::string_view text, const Type& to) {
  return {fmt::format("CAST(firn_cast_decimal({}, {}, {}) AS ${{result}})", text, to.precision, to.scale),
          kInvalidCast};
}

Conversion ToIntegral(const Type& from, const Type& to) {
  if (from.Is(kDecimal)) return {"TRY_CAST($1 AS ${result})", kInvalidCast};
  if (from.IsIntegral()) return from.kind < to.kind ? Plain() : Conversion{"TRY_CAST($1 AS ${result})", kOutOfRange};
  if (from.Is(kDouble) && to.Is(kBigint)) return {"TRY_CAST(round($1) AS BIGINT)", kInvalidCast};
  return {"TRY_CAST(firn_saturate(round(CAST($1 AS DOUBLE))) AS ${result})",
          fmt::format("CASE WHEN isnan($1) THEN {} ELSE {} END", kInvalidCast, kOutOfRange)};
}

Conversion ToDecimal(const Type& from, const Type& to) {
  if (from.IsFloating()) return DecimalFromText(from.Is(kReal) ? "firn_real_text($1)" : "firn_double_text($1)", to);
  const Type exact = AsDecimal(from);
  if (to.scale < exact.scale) return DecimalFromText("CAST($1 AS VARCHAR)", to);
  if (to.precision - to.scale >= exact.precision - exact.scale) return Plain();
  return {"TRY_CAST($1 AS ${result})", kInvalidCast};
}

Conversion ToFloating(const Type& from, const Type& to) {
  if (from.Is(kDouble)) return {"firn_narrow_real($1)"};
  if (!from.Is(kDecimal) || from.precision <= (to.Is(kReal) ? kRealDigits : kDoubleDigits)) return Plain();
  // DuckDB's own cast may differ from Trino's in the last digit.
  if (from.precision > kBigintDigits) return {"CAST(CAST($1 AS VARCHAR) AS ${result})"};
  return {fmt::format("CAST(replace(CAST($1 AS VARCHAR), '.', '') AS ${{result}}) / CAST(1e{} AS ${{result}})",
                      from.scale)};
}

std::optional<Conversion> FromNumber(const Type& from, const Type& to) {
  if (to.Is(kBoolean)) return Conversion{"$1 <> 0"};
  if (to.IsIntegral()) return ToIntegral(from, to);
  if (to.Is(kDecimal)) return ToDecimal(from, to);
  if (to.IsFloating()) return ToFloating(from, to);
  return std::nullopt;
}

std::string LocalUnits(const Type& from) {
  std::string units = UnitsOf("$1", from);
  if (!from.Is(kTimestampTz) || from.zone == kUtc) return units;
  return fmt::format("firn_local_units({}, {}, ${{zone 1}})", units, from.precision);
}

std::optional<Conversion> FromTime(const Type& from, const Type& to) {
  const bool same_units = (from.precision > kMicroDigits) == (to.precision > kMicroDigits);
  const bool exact = same_units && from.precision <= to.precision;
  if (from.kind == to.kind && exact) return Conversion{"$1"};
  if (from.Is(kTime) && !to.Is(kTime)) return std::nullopt;
  std::string units = to.Is(kTimestampTz) ? UnitsOf("$1", from) : LocalUnits(from);
  if (to.Is(kDate)) return Conversion{fmt::format("firn_date_of_units({}, {})", units, from.precision)};
  if (!to.Is(kTime) && !to.IsTimestamp()) return std::nullopt;
  if (!exact) units = fmt::format("firn_rescale_units({}, {}, {})", units, from.precision, to.precision);
  return Conversion{FromUnits(units, to), same_units ? "" : kInvalidCast};
}

std::optional<Conversion> FromDate(const Type& to) {
  if (!to.IsTimestamp()) return std::nullopt;
  std::optional<Conversion> conversion = FromTime(Type::Timestamp(0), to);
  conversion->text.replace(conversion->text.find("$1"), 2, "CAST($1 AS TIMESTAMP)");
  return conversion;
}

std::optional<Conversion> FromText(const Type& from, const Type& to) {
  if (to.IsIntegral()) return Conversion{"TRY_CAST(firn_cast_bigint($1) AS ${result})", kInvalidCast};
  switch (to.kind) {
    case kBoolean:
    case kReal:
    case kDouble:
    case kDate:
      return Conversion{fmt::format("firn_cast_{}($1)", to.BaseName()), kInvalidCast};
    case kDecimal:
      return DecimalFromText("$1", to);
    case kVarchar:
      return Conversion{from.precision <= to.precision ? "$1" : fmt::format("substr($1, 1, {})", to.precision)};
    case kVarbinary:
      return Conversion{"encode($1)"};
    case kUuid:
      return Conversion{"CASE WHEN $1 LIKE '________-____-____-____-____________' THEN TRY_CAST($1 AS UUID) END",
                        kInvalidCast};
    case kTime:
      return Conversion{FromUnits(fmt::format("firn_cast_time($1, {})", to.precision), to), kInvalidCast};
    case kTimestamp:
    case kTimestampTz:
      return Conversion{
          FromUnits(fmt::format("firn_cast_timestamp($1, {}, {})", to.precision, to.Is(kTimestampTz)), to),
          kInvalidCast};
    default:
      return std::nullopt;
  }
}

std::optional<std::string> TextOf(const Type& from) {
  if (from.Is(kDecimal) && from.precision == from.scale) {
    // DuckDB leaves out the 0 before the point.
    return fmt::format("firn_cast_decimal(CAST($1 AS VARCHAR), {0}, {0})", from.scale);
  }
  if (from.kind <= kDecimal || from.Is(kUuid)) return "CAST($1 AS VARCHAR)";
  switch (from.kind) {
    case kReal:
    case kDouble:
    case kDate:
      return fmt::format("firn_show_{}($1)", from.BaseName());
    case kTime:
      return fmt::format("firn_show_time({}, {})", LocalUnits(from), from.precision);
    case kTimestamp:
    case kTimestampTz:
      return fmt::format("firn_show_timestamp({}, {}){}", LocalUnits(from), from.precision,
                         from.Is(kTimestamp) ? "" : " || ' ' || ${zone 1}");
    case kIntervalDay:
      return "firn_show_days($1)";
    case kIntervalMonth:
      return "firn_show_months($1)";
    default:
      return std::nullopt;
  }
}

std::optional<Conversion> ToText(const Type& from, const Type& to) {
  const std::optional<std::string> text = TextOf(from);
  if (!text) return std::nullopt;
  if (to.precision == kUnbounded) return Conversion{*text};
  return Conversion{fmt::format("CASE WHEN length({0}) <= {1} THEN {0} END", *text, to.precision), kInvalidCast};
}

}  // namespace

std::optional<Conversion> ScalarConversion(const Type& from, const Type& to) {
  if (from == to) return Conversion{"$1"};
  if (from.Is(kVarchar)) return FromText(from, to);
  if (to.Is(kVarchar)) return ToText(from, to);
  if (from.IsNumeric()) return FromNumber(from, to);
  if (from.Is(kDate)) return FromDate(to);
  if (from.Is(kTime) || from.IsTimestamp()) return FromTime(from, to);
  if (from.Is(kBoolean) && to.IsNumeric()) {
    return Conversion{"TRY_CAST(CAST($1 AS INTEGER) AS ${result})", to.Is(kDecimal) ? kInvalidCast : ""};
  }
  if (from.Is(kUuid) && to.Is(kVarbinary)) return Conversion{"from_hex(replace(CAST($1 AS VARCHAR), '-', ''))"};
  if (from.Is(kVarbinary) && to.Is(kUuid)) return Conversion{"TRY_CAST(hex($1) AS UUID)", kInvalidCast};
  return std::nullopt;
}

}  // namespace firn::sql
