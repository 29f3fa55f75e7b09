#include "sql/queries/subject.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "platform/base/text.h"
#include "sql/natives/calendar.h"
#include "sql/queries/filters.h"

namespace firn::sql::queries {
namespace {

using iceberg::Expression;
using iceberg::Int128;
using Op = Expression::Op;
using Rounding = Subject::Rounding;
using Stored = iceberg::TypeKind;

constexpr Int128 kNanosPerMicro = 1000;
constexpr Int128 kNanosPerHour = kMicrosPerHour * kNanosPerMicro;
constexpr Int128 kNanosPerDay = kMicrosPerDay * kNanosPerMicro;

constexpr Int128 PowerOfTen(int exponent) { return exponent == 0 ? 1 : 10 * PowerOfTen(exponent - 1); }
constexpr Int128 kPastAnyDecimal = PowerOfTen(kMaxDecimalDigits);

bool IsExactNumber(const Type& type) { return type.IsIntegral() || type.Is(TypeKind::kDecimal); }
bool IsPointInTime(const Type& type) { return type.Is(TypeKind::kDate) || type.IsTimestamp(); }

// Whether a cast leaves every value where it is.
bool Widens(const Type& from, const Type& to) {
  const bool same_line = (IsExactNumber(from) && IsExactNumber(to)) || (IsPointInTime(from) && IsPointInTime(to)) ||
                         (from.Is(TypeKind::kVarchar) && to.Is(TypeKind::kVarchar));
  return same_line && CanCoerce(from, to);
}

std::optional<Subject> Rounded(std::optional<Subject> subject, Rounding rounding, const std::optional<Type>& type) {
  if (!subject || subject->rounding != Rounding::kNone || !IsPointInTime(subject->type)) return std::nullopt;
  if (subject->type.Is(TypeKind::kTimestampTz) && subject->type.zone != kUtc) return std::nullopt;
  subject->rounding = rounding;
  if (type) subject->type = *type;
  return subject;
}

std::optional<Subject> MemberOf(std::optional<Subject> row, std::string_view name) {
  if (!row || !row->type.Is(TypeKind::kRow) || row->field->type.fields.size() != row->type.children.size()) {
    return std::nullopt;
  }
  for (size_t i = 0; i < row->type.children.size(); ++i) {
    const Type& member = row->type.children[i];
    if (EqualsIgnoringCase(member.field, name))
      return Subject{&row->field->type.fields[i], member, Rounding::kNone, true};
  }
  return std::nullopt;
}

std::optional<Rounding> PeriodOf(const Expr& unit) {
  constexpr std::pair<std::string_view, Rounding> kPeriods[] = {
      {"hour", Rounding::kHour}, {"day", Rounding::kDay}, {"month", Rounding::kMonth}, {"year", Rounding::kYear}};
  for (const auto& [name, rounding] : kPeriods) {
    if (unit.kind == Expr::Kind::kString && EqualsIgnoringCase(unit.text, name)) return rounding;
  }
  return std::nullopt;
}

Int128 FloorTo(Int128 value, Int128 step) { return value - (value % step + step) % step; }

Int128 Round(Int128 nanos, Rounding rounding) {
  if (rounding == Rounding::kNone) return nanos;
  if (rounding == Rounding::kHour) return FloorTo(nanos, kNanosPerHour);
  if (rounding == Rounding::kDay) return FloorTo(nanos, kNanosPerDay);
  const Civil date = CivilOf(static_cast<int64_t>(FloorTo(nanos, kNanosPerDay) / kNanosPerDay));
  if (rounding == Rounding::kYearNumber) return date.year;
  return DaysOf({date.year, rounding == Rounding::kMonth ? date.month : 1, 1}) * kNanosPerDay;
}

// Stored values that are whole numbers, and where each lies on the line along which it is compared: in nanoseconds, or
// in units of the common type's last digit.
class Line {
 public:
  static std::optional<Line> Of(const Subject& subject, const Type& common) {
    const iceberg::Type& stored = subject.field->type;
    Line line(subject.rounding, stored.kind == Stored::kDecimal);
    if (stored.kind == Stored::kInt || stored.kind == Stored::kDate) line.last_ = std::numeric_limits<int32_t>::max();
    if (line.decimal_) line.last_ = PowerOfTen(stored.precision) - 1;
    line.first_ = line.decimal_ ? -line.last_ : -line.last_ - 1;
    const bool number = line.decimal_ || stored.kind == Stored::kInt || stored.kind == Stored::kLong;
    if (stored.kind == Stored::kDate) {
      line.nanos_ = kNanosPerDay;
    } else if (stored.IsTimestamp()) {
      line.nanos_ = kNanosPerMicro * kMicrosPerSecond / iceberg::UnitsPerSecond(stored);
    } else if (!number) {
      return std::nullopt;
    }
    if (!number && subject.rounding != Rounding::kYearNumber)
      return IsPointInTime(common) ? std::optional(line) : std::nullopt;
    if (!IsExactNumber(common) || common.scale < stored.scale) return std::nullopt;
    line.factor_ = PowerOfTen(common.scale - stored.scale);
    return line;
  }

  Expression Compare(iceberg::FieldId field, std::string_view op, Int128 point) const {
    const Int128 equal = FirstFrom(point);
    const Int128 greater = FirstFrom(point + 1);
    if (op == "<") return Below(field, equal);
    if (op == "<=") return Below(field, greater);
    if (op == ">") return From(field, greater);
    if (op == ">=") return From(field, equal);
    if (equal == greater) return {op == "=" ? Op::kFalse : Op::kNotNull, field};
    if (equal + 1 == greater) return {op == "=" ? Op::kIn : Op::kNotIn, field, {ValueAt(equal)}};
    return op == "=" ? AllOf({From(field, equal), Below(field, greater)})
                     : AnyOf({Below(field, equal), From(field, greater)});
  }

 private:
  Line(Rounding rounding, bool decimal) : rounding_(rounding), decimal_(decimal) {}

  Int128 PlaceOf(Int128 stored) const {
    const Int128 rounded = Round(stored * nanos_, rounding_);
    const Int128 reach = kPastAnyDecimal / factor_;
    return std::clamp(rounded, -reach, reach) * factor_;
  }

  // The least stored value whose place is at the point or past it. One more than the last, if there is none.
  Int128 FirstFrom(Int128 point) const {
    Int128 low = first_;
    Int128 high = last_ + 1;
    while (low < high) {
      const Int128 middle = (low >> 1) + (high >> 1) + (low & high & 1);
      if (PlaceOf(middle) < point) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  iceberg::Value ValueAt(Int128 stored) const {
    return decimal_ ? iceberg::Value(stored) : iceberg::Value(static_cast<int64_t>(stored));
  }

  Expression From(iceberg::FieldId field, Int128 stored) const {
    if (stored > last_) return {Op::kFalse};
    if (stored == first_) return {Op::kNotNull, field};
    return {Op::kGreaterOrEqual, field, {ValueAt(stored)}};
  }

  // "At most the one before" projects onto partitions more tightly than "less" does.
  Expression Below(iceberg::FieldId field, Int128 stored) const {
    if (stored == first_) return {Op::kFalse};
    if (stored > last_) return {Op::kNotNull, field};
    return {Op::kLessOrEqual, field, {ValueAt(stored - 1)}};
  }

  Rounding rounding_;
  bool decimal_;
  Int128 first_ = 0;
  Int128 last_ = std::numeric_limits<int64_t>::max();
  Int128 nanos_ = 1;
  Int128 factor_ = 1;
};

Int128 PointOf(const iceberg::Value& value, const Type& type) {
  if (const auto* unscaled = std::get_if<Int128>(&value)) return *unscaled;
  const Int128 number = std::get<int64_t>(value);
  if (type.Is(TypeKind::kDate)) return number * kNanosPerDay;
  return type.IsTimestamp() && type.precision <= kMicroDigits ? number * kNanosPerMicro : number;
}

// Whether the value is one of the stored type, which orders as the common type does.
bool IsStorable(const iceberg::Value& value, const Type& common, Stored stored) {
  switch (stored) {
    case Stored::kBoolean:
      return common.Is(TypeKind::kBoolean);
    case Stored::kString:
      return common.Is(TypeKind::kVarchar);
    case Stored::kBinary:
      return common.Is(TypeKind::kVarbinary);
    case Stored::kTime:
      return common.Is(TypeKind::kTime) && common.precision <= kMicroDigits;
    case Stored::kDouble:
      return common.IsFloating() && !iceberg::IsNan(value);
    case Stored::kFloat:
      return common.Is(TypeKind::kReal)
                 ? !iceberg::IsNan(value)
                 : common.IsFloating() && std::abs(std::get<double>(value)) <= std::numeric_limits<float>::max() &&
                       static_cast<float>(std::get<double>(value)) == std::get<double>(value);
    default:
      return false;
  }
}

Op OpOf(std::string_view op) {
  if (op == "=") return Op::kIn;
  if (op == "<>") return Op::kNotIn;
  if (op == "<") return Op::kLess;
  if (op == "<=") return Op::kLessOrEqual;
  return op == ">" ? Op::kGreater : Op::kGreaterOrEqual;
}

}  // namespace

std::optional<Subject> Subject::Of(const Expr& expr, const Sieve& table, const QueryScope& scope) {
  using Kind = Expr::Kind;
  if (const Field* field = scope.FieldOf(expr)) {
    const std::vector<Origin>& origins = field->column->origins;
    const auto origin = std::ranges::find(origins, &table, &Origin::sieve);
    return origin == origins.end() ? std::nullopt : std::optional(Subject{origin->field, field->column->type});
  }
  if (expr.children.empty() || expr.clauses) return std::nullopt;
  const auto operand = [&] { return Of(expr.children.back(), table, scope); };
  const auto calls = [&](std::string_view name, size_t count) {
    return (expr.kind == Kind::kCall || expr.kind == Kind::kExtract) && expr.text == name &&
           expr.children.size() == count;
  };
  if (expr.kind == Kind::kField) return MemberOf(operand(), expr.text);
  if (calls("date", 1)) return Rounded(operand(), Rounding::kDay, Type::Date());
  if (calls("year", 1)) return Rounded(operand(), Rounding::kYearNumber, Type::Bigint());
  if (calls("date_trunc", 2)) {
    const std::optional<Rounding> period = PeriodOf(expr.children.front());
    return period ? Rounded(operand(), *period, std::nullopt) : std::nullopt;
  }
  if (expr.kind != Kind::kCast) return std::nullopt;
  std::optional<Subject> subject = operand();
  const Type target = ResolveType(*expr.type);
  if (subject && Widens(subject->type, target)) {
    // A zoned timestamp keeps its zone.
    if (!subject->type.Is(TypeKind::kTimestampTz)) subject->type = target;
    return subject;
  }
  return target.Is(TypeKind::kDate) ? Rounded(subject, Rounding::kDay, target) : std::nullopt;
}

std::optional<Expression> Subject::Compared(std::string_view op, const iceberg::Value& value,
                                            const Type& common) const {
  if (iceberg::IsNull(value)) return Expression{Op::kFalse};
  if (const std::optional<Line> line = Line::Of(*this, common))
    return line->Compare(field->id, op, PointOf(value, common));
  // Engines disagree on the order of UUIDs.
  const bool uuid = field->type.kind == Stored::kUuid && common.Is(TypeKind::kUuid) && (op == "=" || op == "<>");
  if (!uuid && !IsStorable(value, common, field->type.kind)) return std::nullopt;
  return Expression{OpOf(op), field->id, {value}};
}

}  // namespace firn::sql::queries
