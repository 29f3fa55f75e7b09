#include "sql/expressions/try.h"

#include <algorithm>
#include <utility>

#include "sql/expressions/casts.h"
#include "sql/expressions/template.h"
#include "sql/expressions/tokens.h"
#include "sql/expressions/typer.h"

namespace firn::sql {
namespace {

using Kind = Expr::Kind;

// It cannot fail, or not within the TRY.
bool IsGiven(const Expr& expr) {
  if (expr.kind == Kind::kCall) return IsAggregate(expr.text) || (expr.clauses && expr.clauses->over);
  if (expr.kind == Kind::kArray || expr.kind == Kind::kRow) return std::ranges::all_of(expr.children, IsGiven);
  return expr.children.empty();
}

// Whether a NULL in place of any failure within it makes it NULL.
bool PassesNullOn(const Expr& expr) {
  if (std::ranges::all_of(expr.children, IsGiven) || IsGiven(expr)) return true;
  switch (expr.kind) {
    case Kind::kCall:
      if (expr.text == "concat_ws" || expr.text == "format" || expr.text == "repeat" || expr.text == "typeof") {
        return false;
      }
      [[fallthrough]];
    case Kind::kField:
    case Kind::kSubscript:
    case Kind::kNegate:
    case Kind::kArithmetic:
    case Kind::kComparison:
    case Kind::kNot:
    case Kind::kLike:
    case Kind::kCast:
    case Kind::kExtract:
    case Kind::kAtTimeZone:
      return std::ranges::all_of(expr.children, PassesNullOn);
    default:
      return false;
  }
}

// Every native function has a twin that gives NULL.
std::string Forgiving(std::string_view sql) {
  std::string forgiving;
  while (!sql.empty()) {
    const std::string_view token = TakeToken(sql);
    forgiving.append(token.starts_with("firn_") ? "try_" : "").append(token);
  }
  return forgiving;
}

// In DuckDB 1.5.1, try() gives wrong rows within a CASE or a filter, and a CASE within it overruns a buffer. What it
// shares with other expressions is computed outside it. A lambda on either side keeps it from all three.
std::string Caught(std::string_view sql) {
  return fmt::format("(list_transform([true], lambda {}: try(list_transform([true], lambda {}: {})[1]))[1])",
                     FreshName("outside"), FreshName("inside"), sql);
}

Typed Rewritten(Typed value, std::string (*rewrite)(std::string_view)) {
  value.sql = rewrite(value.sql);
  if (!value.zone_sql.empty()) value.zone_sql = rewrite(value.zone_sql);
  value.quick_sql.clear();
  return value;
}

[[noreturn]] void RefuseTry(Position at) {
  Refuse("NOT_SUPPORTED", at,
         "On a lambda's parameter, a subquery or a random value, TRY takes only operators, casts and functions of "
         "plain values");
}

}  // namespace

Typed Tried(const Expr& operand, Typed value, bool reads_variable) {
  if (value.literal || IsGiven(operand)) return value;
  const bool can_catch = !reads_variable && value.needs <= Needs::kColumns;
  // A failure within a lambda would make only an element NULL.
  const bool can_forgive = PassesNullOn(operand) && !HasToken(value.sql, "lambda");
  if (!can_catch && !can_forgive) RefuseTry(operand.at);
  if (can_forgive) value = Rewritten(std::move(value), Forgiving);
  return can_catch ? Rewritten(std::move(value), Caught) : value;
}

Typed TriedCast(Typed value, const Type& type, bool reads_variable, Position at) {
  if (IsScalarCast(value.type, type)) return CastScalar(std::move(value), type, at, OnInvalid::kNull);
  if (value.type.Is(TypeKind::kUnknown) || type.Is(TypeKind::kJson)) return Cast(std::move(value), type, at);
  // The operand's own failures are not caught.
  if (!type.IsNested()) {
    Variables operand;
    return operand.Around(Rewritten(Cast(operand.Add(std::move(value)), type, at), Forgiving));
  }
  if (reads_variable || value.needs > Needs::kColumns) RefuseTry(at);
  const Typed cast = Rewritten(Cast(value, type, at), Caught);
  // DuckDB would answer IS NOT NULL for an array or row without computing its parts.
  return Render("CASE WHEN CAST($1 AS VARCHAR) <> '' THEN $2 END", {std::move(value), cast}, cast.type, at);
}

}  // namespace firn::sql
