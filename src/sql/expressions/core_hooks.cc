#include "sql/expressions/core_hooks.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sql/expressions/tokens.h"
#include "sql/expressions/typer.h"

namespace firn::sql {
namespace {

// DuckDB computes in 64 bits where both operands have at most this many digits, even if the result has more.
constexpr int kShortDigits = 18;
// With few digits after the point, 64 bits overflow only beyond a trillion.
constexpr int kMaxQuickScale = 6;

// Fit to stand in a bare try(); try.cc tells what may not.
std::string QuickSql(const Typed& decimal) {
  if (decimal.type.precision > kShortDigits) return decimal.quick_sql;
  for (std::string_view sql = decimal.sql; !sql.empty();) {
    const std::string_view token = TakeToken(sql);
    if (token == "CASE" || (token[0] >= 'a' && sql.starts_with('('))) return "";
  }
  // This rounding does nothing, but DuckDB then finds nothing to share with other expressions.
  return fmt::format("round({}, {})", decimal.sql, kMaxDecimalDigits + FreshNumber() % 1'000'000'000);
}

Typed DecimalArithmetic(const Call& call) {
  const char op = call.name.back();
  const Typed& left = call.arguments[0];
  const Typed& right = call.arguments[1];
  if (call.result.scale > call.result.precision) {
    Refuse("INVALID_FUNCTION_ARGUMENT", call.at, "The product would have over 38 digits after the point");
  }
  const bool is_long = call.result.precision > kShortDigits;
  const bool widens = is_long && std::max(left.type.precision, right.type.precision) <= kShortDigits;
  const std::string first =
      widens ? fmt::format("CAST($1 AS DECIMAL({},{}))", kShortDigits + 1, left.type.scale) : "$1";
  Typed result = Render(fmt::format("CAST({} {} $2 AS ${{result}})", first, op), call);
  if (!is_long || call.result.scale > kMaxQuickScale) return result;
  const std::string quick_left = QuickSql(left);
  const std::string quick_right = QuickSql(right);
  if (!quick_left.empty() && !quick_right.empty())
    result.quick_sql = fmt::format("({} {} {})", quick_left, op, quick_right);
  return result;
}

Typed DecimalSum(const Call& call) {
  const Typed& value = call.arguments[0];
  if (!value.quick_sql.empty() && value.needs == Needs::kColumns) {
    // The rows that fit 64 bits are summed apart from those that do not.
    Call split = call;
    split.arguments.push_back({{.sql = fmt::format("try({})", value.quick_sql), .type = value.type}});
    return Render(fmt::format("coalesce({0} + {1}, {0}, {1})", "@sum($2)", "@sum(CASE WHEN $2 IS NULL THEN $1 END)"),
                  split);
  }
  // DuckDB lets a sum pass 38 digits.
  Call checked = call;
  const std::string nines = std::string(kMaxDecimalDigits, '9') + fmt::format("e-{}", call.result.scale);
  checked.arguments.push_back({Cast(Literal(nines, Type::Varchar()), call.result, call.at)});
  return Render(
      "CASE WHEN $fails(abs(@sum($1)) > $2, 'NUMERIC_VALUE_OUT_OF_RANGE: Decimal overflow') THEN NULL ELSE @sum($1) "
      "END",
      checked);
}

// A divisor that is plainly not zero needs no check, which would keep a filter from a scan.
Typed Divide(const Call& call) {
  const std::string_view quotient = call.name.back() == '/' ? "$1 // $2" : "$1 % $2";
  const std::optional<iceberg::Value>& divisor = call.arguments[1].literal;
  if (divisor && std::holds_alternative<int64_t>(*divisor) && std::get<int64_t>(*divisor) > 0) {
    return Render(quotient, call);
  }
  // DuckDB finds an overflow in the least number % -1.
  return Render(fmt::format("CASE WHEN $fails($2 = 0 AND $1 IS NOT NULL, 'DIVISION_BY_ZERO: Division by zero') "
                            "THEN NULL ELSE {} END",
                            call.name.back() == '/' ? quotient : "$1 % CASE WHEN $2 = -1 THEN -$2 ELSE $2 END"),
                call);
}

// Months are counted in the value's own zone.
Typed AddMonths(const Call& call) {
  const size_t interval = call.arguments[0].type.IsInterval() ? 0 : 1;
  Typed months = Render(call.name.back() == '-' ? "-CAST($1 AS BIGINT)" : "CAST($1 AS BIGINT)",
                        {call.arguments[interval]}, Type::Bigint());
  return CallFunction("date_add",
                      {Literal(std::string("month"), Type::Varchar()), std::move(months), call.arguments[1 - interval]},
                      call.at);
}

Typed TypeOf(const Call& call) {
  Typed name = Literal(call.arguments[0].type.Name(), Type::Varchar());
  if (call.arguments[0].needs < Needs::kGroup) return name;
  // An aggregate must stay, or the query would no longer be one.
  return Render("CASE WHEN $1 IS NULL OR true THEN $2 END", {call.arguments[0], std::move(name)}, call.result);
}

Typed CastToResult(const Call& call) { return Cast(call.arguments[0], call.result, call.at); }

Typed Modulus(const Call& call) { return CallFunction("operator%", {call.arguments[0], call.arguments[1]}, call.at); }

}  // namespace

Hook FindCoreHook(std::string_view name) {
  static const std::map<std::string_view, Hook> hooks = {
      {"add_months", AddMonths},   {"cast", CastToResult}, {"decimal_arithmetic", DecimalArithmetic},
      {"decimal_sum", DecimalSum}, {"divide", Divide},     {"modulus", Modulus},
      {"typeof", TypeOf}};
  const auto found = hooks.find(name);
  return found == hooks.end() ? nullptr : found->second;
}

}  // namespace firn::sql
