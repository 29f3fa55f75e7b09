#include <algorithm>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/expression_typer.h"
#include "sql/expressions/zones.h"

namespace firn::sql {
namespace {

using Nulls = CallClauses::Nulls;

const CallClauses& ClausesOf(const Expr& call) {
  static const CallClauses none;
  return call.clauses ? *call.clauses : none;
}

bool PicksValue(std::string_view function) {
  return function == "lag" || function == "lead" || function.ends_with("_value");
}

void CheckClauses(const Expr& call, Overload::Kind kind) {
  const CallClauses& clauses = ClausesOf(call);
  const bool has_aggregate_clause = clauses.distinct || clauses.filter || !clauses.order_by.empty();
  if (clauses.over && has_aggregate_clause) {
    Refuse("NOT_SUPPORTED", call.at, "A window function takes no DISTINCT, ORDER BY or FILTER");
  }
  if (clauses.nulls != Nulls::kUnspecified && (kind != Overload::Kind::kWindow || !PicksValue(call.text))) {
    Refuse("NULL_TREATMENT_NOT_ALLOWED", call.at, "Cannot specify null treatment for {}", call.text);
  }
  if (kind == Overload::Kind::kAggregate) return;
  if (has_aggregate_clause) {
    Refuse("FUNCTION_NOT_AGGREGATE", call.at, "DISTINCT, ORDER BY and FILTER are for aggregates, not {}", call.text);
  }
  if (kind == Overload::Kind::kWindow && !clauses.over) {
    Refuse("MISSING_OVER", call.at, "The window function {} requires an OVER clause", call.text);
  }
  if (kind != Overload::Kind::kWindow && clauses.over) {
    Refuse("FUNCTION_NOT_WINDOW", call.at, "Not a window function: {}", call.text);
  }
}

std::string WindowClause(const Expr& call, Scope& scope) {
  const std::optional<Window>& over = ClausesOf(call).over;
  if (!over) return "";
  if (call.text == "lag" || call.text == "lead") {
    if (over->order_by.empty() && !over->base) {
      Refuse("MISSING_ORDER_BY", call.at, "{} requires an ORDER BY in its window", call.text);
    }
    if (over->frame) Refuse("INVALID_WINDOW_FRAME", over->frame->at, "Cannot specify a frame for {}", call.text);
  }
  return " OVER " + scope.WindowOf(call);
}

// Equal for two texts of one expression, whose variables have different numbers.
std::string WithoutNumbers(std::string_view sql) {
  std::string plain;
  bool quoted = false;
  for (const char byte : sql) {
    quoted = quoted != (byte == '\'');
    if (quoted || !plain.ends_with('_') || byte < '0' || byte > '9') plain += byte;
  }
  return plain;
}

// With DISTINCT, DuckDB wants the very text of an argument.
std::string AsArgument(const Typed& key, const Call& call, Position at) {
  for (const Argument& argument : call.arguments) {
    if (WithoutNumbers(argument.sql) == WithoutNumbers(key.sql)) return argument.sql;
  }
  Refuse("EXPRESSION_NOT_IN_DISTINCT", at, "With DISTINCT, an aggregate can be ordered only by its arguments");
}

std::string OrderClause(const CallClauses& clauses, const Call& call, ExpressionTyper& typer) {
  std::vector<std::string> keys;
  for (const SortKey& key : clauses.order_by) {
    const Typed value = typer.Value(key.value);
    if (!value.type.IsOrderable()) {
      Refuse("TYPE_MISMATCH", key.value.at, "Values of type {} have no order", value.type.Name());
    }
    keys.push_back(fmt::format("{} {} NULLS {}", clauses.distinct ? AsArgument(value, call, key.value.at) : value.sql,
                               key.descending ? "DESC" : "ASC", key.nulls_first ? "FIRST" : "LAST"));
  }
  return keys.empty() ? "" : " ORDER BY " + Join(keys, ", ");
}

}  // namespace

Typed ExpressionTyper::FunctionCall(const Expr& expr) {
  if (expr.text == "now" && expr.children.empty() && !expr.clauses) return Current("current_timestamp", 3, expr.at);
  const std::vector<Overload>& overloads = OverloadsOf(expr.text);
  if (overloads.empty() || expr.text.starts_with('_') || expr.text.starts_with("operator")) {
    Refuse("FUNCTION_NOT_FOUND", expr.at, "Function '{}' not registered", Excerpt(expr.text));
  }
  const Overload::Kind kind = overloads[0].kind;
  CheckClauses(expr, kind);
  if (kind == Overload::Kind::kAggregate || kind == Overload::Kind::kWindow) return Lifted(GroupCall(expr));
  // Within a lambda, each element needs a random value of its own.
  return kind == Overload::Kind::kVolatile && parameters_.empty() ? Lifted(ScalarCall(expr)) : ScalarCall(expr);
}

Typed ExpressionTyper::ScalarCall(const Expr& expr) {
  const bool is_outermost = !lifted_ && std::ranges::any_of(expr.children, [](const Expr& child) {
    return child.kind == Expr::Kind::kLambda;
  });
  if (is_outermost) lifted_.emplace();
  Typed result = Apply(Resolve(expr.text, Arguments(expr), expr.at));
  if (is_outermost) return std::exchange(lifted_, std::nullopt)->Around(std::move(result));
  return result;
}

Typed ExpressionTyper::GroupCall(const Expr& expr) {
  if (!parameters_.empty()) Refuse("EXPRESSION_NOT_SCALAR", expr.at, "A lambda cannot hold the function {}", expr.text);
  const CallClauses& clauses = ClausesOf(expr);
  ExpressionTyper typer(scope_.InputOf(expr));
  Resolved resolved = Resolve(expr.text, typer.Arguments(expr), expr.at);
  for (Argument& argument : resolved.call.arguments) {
    if (clauses.distinct || clauses.over) argument.quick_sql.clear();
    if (clauses.distinct && argument.type.Contains(TypeKind::kMap)) {
      Refuse("NOT_SUPPORTED", expr.at, "DISTINCT is not supported for maps");
    }
  }
  std::string inside = OrderClause(clauses, resolved.call, typer);
  if (clauses.nulls == Nulls::kIgnore) inside += " IGNORE NULLS";
  const std::string after = clauses.filter ? fmt::format(" FILTER (WHERE {})", typer.Condition(*clauses.filter).sql)
                                           : WindowClause(expr, scope_);
  resolved.call.aggregate = [&](std::string_view name, std::string_view arguments) {
    const bool distinct = clauses.distinct && !arguments.starts_with("DISTINCT");
    return fmt::format("({}({}{}{}){})", name, distinct ? "DISTINCT " : "", arguments, inside, after);
  };
  work_ += typer.work_;
  return scope_.Computed(expr, Apply(resolved));
}

std::vector<Operand> ExpressionTyper::Arguments(const Expr& call) {
  std::vector<Operand> arguments;
  for (const Expr& child : call.children) {
    if (child.kind == Expr::Kind::kLambda) {
      arguments.push_back({.lambda_parameters = child.names.size(),
                           .lambda = [this, &child](const std::vector<Type>& types) { return Lambda(child, types); }});
    } else {
      arguments.push_back({AnyZone(child)});
    }
  }
  return arguments;
}

Argument ExpressionTyper::Lambda(const Expr& lambda, const std::vector<Type>& types) {
  const size_t outer = parameters_.size();
  std::vector<std::string> variables;
  for (size_t i = 0; i < types.size(); ++i) {
    variables.push_back(FreshName("p"));
    parameters_.push_back({AsciiLower(lambda.names[i]), {.sql = variables.back(), .type = types[i].Named("")}});
  }
  ++lifting_depth_;
  Typed body = Value(lambda.children[0]);
  --lifting_depth_;
  parameters_.resize(outer);
  return {std::move(body), std::move(variables), true};
}

Typed ExpressionTyper::Lifted(Typed value) {
  if (lifting_depth_ > 0 && value.needs > Needs::kColumns) return lifted_->Add(std::move(value));
  return value;
}

}  // namespace firn::sql
