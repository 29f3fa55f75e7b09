#include "sql/expressions/comparisons.h"

#include <algorithm>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/template.h"
#include "sql/expressions/typer.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;

constexpr std::string_view kDistinct = "IS DISTINCT FROM";

bool IsNotNan(const Typed& value) { return value.literal && !iceberg::IsNan(*value.literal); }

// DuckDB takes NaN for the greatest number. The plain comparison stays in front, where joins and scans find it.
std::string FloatingComparison(std::string_view op, const Typed& left, const Typed& right) {
  const bool left_decides = op.starts_with('>');
  const bool either_decides = op == "=" || op == "<>";
  if (IsNotNan(left_decides ? left : right) || (either_decides && IsNotNan(left))) return fmt::format("$1 {} $2", op);
  if (op == "<>") return "$1 <> $2 OR (isnan($1) AND isnan($2))";
  return fmt::format("$1 {} $2 AND (NOT isnan(${}) OR ${} IS NULL)", op, left_decides ? 1 : 2, left_decides ? 2 : 1);
}

// Of two containers that are not NULL, given a template for whether two of their parts match.
std::string PartsMatch(const Type& type, std::string_view match) {
  if (type.Is(kArray)) {
    return fmt::format(
        "len($1) = len($2) AND firn_all(list_transform(list_zip($1, $2), lambda #pair: {}[T0](#pair[1], #pair[2])))",
        match);
  }
  if (type.Is(kMap)) {
    return fmt::format(
        "cardinality($1) = cardinality($2) AND firn_all(list_transform(map_entries($1), lambda #e: "
        "map_contains($2, #e['key']) AND {}[T1](#e['value'], map_extract_value($2, #e['key']))))",
        match);
  }
  std::vector<std::string> fields;
  fields.reserve(type.children.size());
  for (size_t i = 0; i < type.children.size(); ++i) {
    fields.push_back(fmt::format("{0}[T{1}]($1['{2}'], $2['{2}'])", match, i, FieldForm(i)));
  }
  return Join(fields, " AND ");
}

std::string ContainerComparison(std::string_view op, const Type& type) {
  const std::string_view if_null = "CASE WHEN $1 IS NULL OR $2 IS NULL THEN";
  if (op == kDistinct) {
    return fmt::format("{} ($1 IS NULL) <> ($2 IS NULL) ELSE NOT ({}) END", if_null, PartsMatch(type, "NOT $distinct"));
  }
  if (op == "=" || op == "<>") {
    return fmt::format("{} NULL ELSE {}({}) END", if_null, op == "=" ? "" : "NOT ", PartsMatch(type, "$equal"));
  }
  return fmt::format(
      "{} NULL WHEN $fails(($equal[$1]($1, $1) AND $equal[$1]($2, $2)) IS NOT TRUE, "
      "'NOT_SUPPORTED: Containers that hold NULL or NaN have no order') THEN NULL ELSE $1 {} $2 END",
      if_null, op);
}

void RequireOrder(const Type& type, Position at) {
  if (!type.IsOrderable()) Refuse("TYPE_MISMATCH", at, "Values of type {} have no order", type.Name());
}

}  // namespace

bool ComparesPlainly(const Type& type) { return !type.IsFloating() && !type.IsNested(); }

void Unify(std::vector<Typed>& values, std::string_view what, Position at) {
  Type common;
  for (const Typed& value : values) {
    const std::optional<Type> wider = CommonType(common, value.type);
    if (!wider) {
      Refuse("TYPE_MISMATCH", at, "{} must be of one type, but are {} and {}", what, common.Name(), value.type.Name());
    }
    common = *wider;
  }
  for (Typed& value : values) value = Coerce(std::move(value), common, at);
}

Typed Compare(std::string_view op, Typed left, Typed right, Position at) {
  const std::optional<Type> type = CommonType(left.type, right.type);
  if (!type) Refuse("TYPE_MISMATCH", at, "Cannot apply operator: {} {} {}", left.type.Name(), op, right.type.Name());
  if (op != "=" && op != "<>" && op != kDistinct) RequireOrder(*type, at);
  Call call{.at = at,
            .arguments = {{Coerce(std::move(left), *type, at)}, {Coerce(std::move(right), *type, at)}},
            .result = Type::Boolean()};
  if (op == kDistinct ? !type->Contains(kMap) : ComparesPlainly(*type))
    return Render(fmt::format("$1 {} $2", op), call);
  if (type->IsFloating()) return Render(FloatingComparison(op, call.arguments[0], call.arguments[1]), call);
  for (size_t i = 0; i < type->children.size(); ++i) call.bindings.types[fmt::format("T{}", i)] = type->children[i];
  return Render(ContainerComparison(op, *type), call);
}

Typed Between(std::vector<Typed> operands, Position at) {
  Unify(operands, "The operands of BETWEEN", at);
  const Type type = operands[0].type;
  RequireOrder(type, at);
  const bool plain =
      ComparesPlainly(type) || (type.IsFloating() && IsNotNan(operands[2]) && !iceberg::IsNull(*operands[2].literal));
  return Render(plain ? "$1 >= $2 AND $1 <= $3" : "$at_most[$1]($2, $1) AND $at_most[$1]($1, $3)", std::move(operands),
                Type::Boolean(), at);
}

Typed InList(std::vector<Typed> operands, Position at) {
  Unify(operands, "The value and the list of IN", at);
  const Type type = operands[0].type;
  Call call{.at = at, .result = Type::Boolean(), .first_variadic = 1};
  const bool plain =
      ComparesPlainly(type) || (type.IsFloating() && std::all_of(operands.begin() + 1, operands.end(), IsNotNan));
  std::vector<std::string> tests;
  for (Typed& operand : operands) {
    call.arguments.push_back({std::move(operand)});
    if (call.arguments.size() > 1) tests.push_back(fmt::format("$equal[$1]($1, ${})", call.arguments.size()));
  }
  // DuckDB would take a lone scalar subquery for the whole list.
  return Render(plain && tests.size() > 1 ? "$1 IN ($*)" : Join(tests, " OR "), call);
}

Typed Coalesce(std::vector<Typed> operands, Position at) {
  Unify(operands, "All operands of COALESCE", at);
  // DuckDB may compute parts of coalesce's later operands for every row, and so fail on rows that do not need them.
  const bool plain = std::all_of(operands.begin() + 1, operands.end(), [](const Typed& operand) {
    return operand.literal || operand.sql.find('(') == std::string::npos;
  });
  const Type type = operands[0].type;
  if (plain) return Render("coalesce($*)", std::move(operands), type, at);
  Typed choice = operands.back();
  for (size_t i = operands.size() - 1; i-- > 0;) {
    choice = Render("CASE WHEN $1 IS NOT NULL THEN $1 ELSE $2 END", {operands[i], std::move(choice)}, type, at);
  }
  return choice;
}

Typed NullIf(std::vector<Typed> operands, Position at) {
  const Type type = operands[0].type;
  return Render("CASE WHEN $equal[$1, $2]($1, $2) THEN NULL ELSE $1 END", std::move(operands), type, at);
}

Typed Connect(std::string_view op, const std::vector<Typed>& conditions) {
  Typed result{.type = Type::Boolean(), .needs = Needs::kNothing};
  for (const Typed& condition : conditions) {
    result.sql += (result.sql.empty() ? "(" : fmt::format(" {} ", op)) + condition.sql;
    result.needs = std::max(result.needs, condition.needs);
  }
  result.sql += ")";
  return result;
}

}  // namespace firn::sql
