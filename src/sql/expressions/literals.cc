#include "sql/expressions/literals.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "iceberg/model/value_text.h"
#include "platform/base/text.h"
#include "sql/expressions/typer.h"
#include "sql/natives/json_reader.h"
#include "sql/natives/number_text.h"
#include "sql/natives/time_text.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;
using iceberg::Int128;

[[noreturn]] void RefuseLiteral(const Expr& expr, std::string_view type) {
  Refuse("INVALID_LITERAL", expr.at, "'{}' is not a valid {} literal", Excerpt(expr.text), AsciiUpper(type));
}

template <typename Held, typename Parsed>
std::optional<Typed> LiteralIf(const std::optional<Parsed>& value, const Type& type) {
  if (!value) return std::nullopt;
  return Literal(static_cast<Held>(*value), type);
}

std::optional<Typed> IntegralLiteral(std::optional<int64_t> value, const Type& type) {
  const int bits = 8 << (static_cast<int>(type.kind) - static_cast<int>(kTinyint));
  const Int128 limit = Int128{1} << (bits - 1);
  if (!value || *value < -limit || *value >= limit) return std::nullopt;
  return Literal(*value, type);
}

std::optional<Typed> TimeFromText(std::string_view text, const Type& type) {
  const auto time = type.Is(kTime) ? natives::ParseTime(text) : natives::ParseTimestamp(text);
  if (!time) return std::nullopt;
  if (type.Is(kTimestampTz)) {
    const Type zoned = Type::TimestampTz(type.precision, time->zone != nullptr ? time->zone->name() : kUtc);
    return LiteralIf<int64_t>(time->InstantUnits(type.precision), zoned);
  }
  std::optional<int64_t> units = time->LocalUnits(type.precision);
  if (type.Is(kTime)) *units %= kMicrosPerDay;
  return LiteralIf<int64_t>(units, type);
}

std::optional<Typed> FromText(std::string_view text, const Type& type) {
  if (type.IsIntegral()) return IntegralLiteral(natives::ParseBigint(text), type);
  if (type.Is(kTime) || type.IsTimestamp()) return TimeFromText(text, type);
  switch (type.kind) {
    case kBoolean:
      return LiteralIf<bool>(natives::ParseBoolean(text), type);
    case kDecimal:
      return LiteralIf<Int128>(natives::ParseDecimal(text, type.precision, type.scale), type);
    case kReal:
      return LiteralIf<double>(natives::ParseReal(text), type);
    case kDouble:
      return LiteralIf<double>(natives::ParseDouble(text), type);
    case kVarchar:
      return Literal(std::string(FirstCodePoints(text, static_cast<size_t>(type.precision))), type);
    case kVarbinary:
      return Literal(std::string(text), type);
    case kUuid:
      return LiteralIf<iceberg::Value>(iceberg::ParseValue(AsciiLower(text), ToIceberg(type, {})), type);
    case kDate:
      return LiteralIf<int64_t>(natives::ParseDate(text), type);
    default:
      return std::nullopt;
  }
}

std::optional<Typed> FromExactNumber(Int128 unscaled, const Type& from, const Type& to) {
  if (to.Is(kDecimal)) return FromText(natives::DecimalText(unscaled, from.scale), to);
  if (to.IsIntegral() && from.IsIntegral()) return IntegralLiteral(static_cast<int64_t>(unscaled), to);
  if (!to.IsFloating()) return std::nullopt;
  if (from.precision > 18) return FromText(natives::DecimalText(unscaled, from.scale), to);
  const Int128 divisor = natives::PowerOfTen(from.scale);
  if (to.Is(kReal)) return Literal(double{static_cast<float>(unscaled) / static_cast<float>(divisor)}, to);
  return Literal(static_cast<double>(unscaled) / static_cast<double>(divisor), to);
}

std::optional<Typed> WidenTime(int64_t count, const Type& from, const Type& to) {
  if (!to.IsTimestamp() || from.precision > to.precision || (from.Is(kTimestampTz) && !to.Is(kTimestampTz))) {
    return std::nullopt;
  }
  const Int128 per_second = natives::UnitsPerSecond(to.precision);
  const Int128 units =
      count * (from.Is(kDate) ? per_second * 86400 : per_second / natives::UnitsPerSecond(from.precision));
  if (units != static_cast<int64_t>(units)) return std::nullopt;
  return Literal(static_cast<int64_t>(units), to);
}

Typed DecimalLiteral(const Expr& expr) {
  std::string_view digits = expr.text;
  if (!ConsumePrefix(digits, "-")) ConsumePrefix(digits, "+");
  auto [whole, fraction] = SplitOnce(digits, '.');
  whole.remove_prefix(std::min(whole.find_first_not_of('0'), whole.size()));
  const auto precision = static_cast<int>(std::max<size_t>(1, whole.size() + fraction.size()));
  if (precision > kMaxDecimalDigits || !HasOnly(digits, "0123456789.")) RefuseLiteral(expr, "decimal");
  std::optional<Typed> literal = FromText(expr.text, Type::Decimal(precision, static_cast<int>(fraction.size())));
  if (!literal) RefuseLiteral(expr, "decimal");
  return std::move(*literal);
}

// Its text decides the precision, and whether it has a zone.
Type TypeOfTime(const Expr& expr, TypeKind kind) {
  const auto time = kind == kTime ? natives::ParseTime(expr.text) : natives::ParseTimestamp(expr.text);
  if (!time && kind == kTime && expr.text.find_first_of("+-") != std::string::npos) {
    Refuse("NOT_SUPPORTED", expr.at, "The type time with time zone is not supported");
  }
  if (!time || time->was_skipped) RefuseLiteral(expr, expr.type->name);
  const std::string name = time->zone != nullptr ? "timestamp with time zone" : expr.type->name;
  return ResolveType({.name = name, .numbers = {std::ssize(time->fraction)}, .at = expr.at});
}

Typed JsonLiteral(const Expr& expr) {
  natives::JsonReader reader(expr.text);
  if (!reader.NextItem()) RefuseLiteral(expr, "json");
  std::string json = reader.Print(natives::JsonReader::Keys::kSorted);
  if (reader.Next() != natives::JsonReader::Token::kEnd) RefuseLiteral(expr, "json");
  return Literal(std::move(json), Type::Of(kJson));
}

Typed TypedLiteral(const Expr& expr) {
  Type type = ResolveType(*expr.type);
  if (type.Is(kDecimal)) return DecimalLiteral(expr);
  if (type.Is(kJson)) return JsonLiteral(expr);
  if (type.Is(kTime) || type.Is(kTimestamp)) type = TypeOfTime(expr, type.kind);
  std::optional<Typed> literal = FromText(expr.text, type);
  if (!literal) RefuseLiteral(expr, expr.type->name);
  return std::move(*literal);
}

struct IntervalField {
  std::string_view name;
  std::string_view separator;  // Before it.
  int64_t size;                // In months or milliseconds.
};

constexpr std::array<IntervalField, 6> kIntervalFields = {{{"year", "", 12},
                                                           {"month", "-", 1},
                                                           {"day", "", 86'400'000},
                                                           {"hour", " ", 3'600'000},
                                                           {"minute", ":", 60'000},
                                                           {"second", ":", 1000}}};

Typed IntervalLiteral(const Expr& expr) {
  const auto* first = std::ranges::find(kIntervalFields, expr.names.front(), &IntervalField::name);
  const auto* last = std::ranges::find(kIntervalFields, expr.names.back(), &IntervalField::name);
  const bool in_months = first->size <= 12;
  if (last < first || in_months != (last->size <= 12)) RefuseLiteral(expr, "interval");
  std::string_view text = expr.text;
  const bool negative = ConsumePrefix(text, "-") != expr.negative;
  Int128 total = 0;
  for (const auto* field = first; field <= last && (field == first || ConsumePrefix(text, field->separator)); ++field) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const std::optional<int32_t> count = ParseInteger<int32_t>(digits);
    if (!count) RefuseLiteral(expr, "interval");
    text.remove_prefix(digits.size());
    total += Int128{*count} * field->size;
    if (field->name == "second" && ConsumePrefix(text, ".") && HasOnly(text, "0123456789")) {
      total += ParseInteger(fmt::format("{:0<3.3}", std::exchange(text, ""))).value();
    }
  }
  if (!text.empty() || (in_months && total > std::numeric_limits<int32_t>::max())) RefuseLiteral(expr, "interval");
  return Literal(static_cast<int64_t>(negative ? -total : total), Type::Of(in_months ? kIntervalMonth : kIntervalDay));
}

}  // namespace

Typed Literal(iceberg::Value value, const Type& type) {
  std::string sql = LiteralOf(value, type);
  return {.sql = std::move(sql), .type = type.Named(""), .needs = Needs::kNothing, .literal = std::move(value)};
}

Typed TypeLiteral(const Expr& expr) {
  switch (expr.kind) {
    case Expr::Kind::kBoolean:
      return Literal(expr.text == "true", Type::Boolean());
    case Expr::Kind::kInteger: {
      const int64_t value = ParseInteger(expr.text).value();
      return Literal(value, value == static_cast<int32_t>(value) ? Type::Integer() : Type::Bigint());
    }
    case Expr::Kind::kDecimal:
      return DecimalLiteral(expr);
    case Expr::Kind::kDouble:
      if (const std::optional<double> value = natives::ParseDouble(expr.text)) return Literal(*value, Type::Double());
      RefuseLiteral(expr, "double");
    case Expr::Kind::kString:
      return Literal(expr.text, Type::Varchar(static_cast<int>(CountCodePoints(expr.text))));
    case Expr::Kind::kBinary:
      return Literal(expr.text, Type::Of(kVarbinary));
    case Expr::Kind::kTypedLiteral:
      return TypedLiteral(expr);
    case Expr::Kind::kInterval:
      return IntervalLiteral(expr);
    default:
      return NullOf({});
  }
}

std::optional<Typed> FoldCast(const Typed& value, const Type& to) {
  if (!value.literal) return std::nullopt;
  const iceberg::Value& held = *value.literal;
  const Type& from = value.type;
  if (iceberg::IsNull(held)) return NullOf(to);
  if (from.Is(kVarchar)) return FromText(std::get<std::string>(held), to);
  if (from.IsIntegral()) return FromExactNumber(std::get<int64_t>(held), from, to);
  if (from.Is(kDecimal)) return FromExactNumber(std::get<Int128>(held), from, to);
  if (from.Is(kReal) && to.Is(kDouble)) return Literal(held, to);
  if (from.Is(kDate) || from.IsTimestamp()) return WidenTime(std::get<int64_t>(held), from, to);
  return std::nullopt;
}

std::string IntervalForm(const Typed& interval) {
  return fmt::format("{}({})", interval.type.Is(kIntervalDay) ? "to_milliseconds" : "to_months", interval.sql);
}

}  // namespace firn::sql
