#include "sql/queries/scope.h"

#include <algorithm>
#include <span>

#include "platform/base/text.h"
#include "sql/expressions/expression_typer.h"
#include "sql/queries/aggregation.h"
#include "sql/queries/subqueries.h"
#include "sql/queries/windows.h"

namespace firn::sql::queries {
namespace {

using Kind = Expr::Kind;
using Path = std::span<const std::string>;

bool HasQualifier(const Field& field, Path prefix) {
  return prefix.size() <= field.qualifier.size() &&
         std::equal(prefix.rbegin(), prefix.rend(), field.qualifier.rbegin());
}

bool Matches(const Field& field, Path path) {
  return field.key == path.back() && HasQualifier(field, path.first(path.size() - 1));
}

bool IsAmong(const Field& field, const std::vector<Field>& fields) {
  return std::less_equal()(fields.data(), &field) && std::less()(&field, fields.data() + fields.size());
}

int Height(const Expr& expr) {
  int below = 0;
  ForEachOperand(expr, [&](const Expr& operand) { below = std::max(below, Height(operand)); });
  return below + 1;
}

bool IsConjunct(const Expr& part, const Expr& whole) {
  const auto within = [&](const Expr& child) { return IsConjunct(part, child); };
  return &part == &whole || (whole.kind == Kind::kAnd && std::ranges::any_of(whole.children, within));
}

bool IsWindowCall(const Expr& call) { return call.clauses && call.clauses->over; }

}  // namespace

QueryScope QueryScope::Grouped(Aggregation* aggregation) const {
  QueryScope scope(environment_, fields_, clause_);
  scope.aggregation_ = aggregation;
  scope.copies_ = copies_;
  return scope;
}

QueryScope QueryScope::WithWindows(Windows& windows) const {
  QueryScope scope = Grouped(aggregation_);
  scope.outputs_ = outputs_;
  scope.windows_ = &windows;
  return scope;
}

QueryScope QueryScope::WithOutputs(const std::vector<Field>* outputs) const {
  QueryScope scope = Grouped(aggregation_);
  scope.outputs_ = outputs;
  scope.in_window_ = in_window_;
  return scope;
}

Environment QueryScope::Inner() {
  Environment inner = environment_;
  inner.outer = this;
  ++inner.subquery_depth;
  return inner;
}

Typed QueryScope::TypeOf(const Expr& expr) {
  const Translation::Descent descent(translation(), Height(expr), expr.at);
  has_lambda_ = Contains(expr, [](const Expr& part) { return part.kind == Kind::kLambda; });
  ExpressionTyper typer(*this, condition_);
  Typed value = typer.Value(expr);
  translation().Spend(std::max(value.sql.size(), typer.work()), expr.at);
  return value;
}

bool QueryScope::Demands(const Expr& part) const { return condition_ != nullptr && IsConjunct(part, *condition_); }

std::string QueryScope::Condition(const Expr& expr) {
  condition_ = &expr;
  Typed value = TypeOf(expr);
  if (!CanCoerce(value.type, Type::Boolean())) {
    Refuse("TYPE_MISMATCH", expr.at, "{} must evaluate to a boolean: actual type {}", clause_, value.type.Name());
  }
  return std::move(value.sql);
}

QueryScope::Resolution QueryScope::ResolveHere(const std::vector<std::string>& path, Position at) const {
  Resolution found;
  for (const std::vector<Field>* fields : {outputs_, &fields_}) {
    if (fields == nullptr || found.field != nullptr || found.within_column) continue;
    translation().Spend(kUnitsPerLookUp + fields->size() / 4, at);
    for (const Field& field : *fields) {
      for (size_t length = 1; length < path.size(); ++length) {
        found.within_column = found.within_column || Matches(field, Path(path).first(length));
      }
      if (!Matches(field, path)) continue;
      if (found.field != nullptr) Refuse("AMBIGUOUS_NAME", at, "Column '{}' is ambiguous", Excerpt(Join(path, ".")));
      found.field = &field;
    }
  }
  return found;
}

QueryScope::Resolution QueryScope::Resolve(const std::vector<std::string>& path, Position at) const {
  for (const QueryScope* scope = this; scope != nullptr; scope = scope->environment_.outer) {
    const Resolution found = scope->ResolveHere(path, at);
    if (found.field != nullptr || found.within_column) return found;
  }
  return {};
}

const Field* QueryScope::FieldOf(const Expr& expr) const {
  const std::vector<std::string> path = PathOf(expr);
  return path.empty() ? nullptr : ResolveHere(path, expr.at).field;
}

bool QueryScope::Owns(const Field& field) const {
  return IsAmong(field, fields_) || (outputs_ != nullptr && IsAmong(field, *outputs_));
}

Column* QueryScope::ColumnOf(const Expr& expr) const {
  if (const Field* field = FieldOf(expr)) return &ColumnOf(*field, expr.at);
  return aggregation_ == nullptr ? nullptr : aggregation_->KeyOf(expr, *this);
}

Column& QueryScope::ColumnOf(const Field& field, Position at) const {
  if (aggregation_ == nullptr || !IsAmong(field, fields_)) return *field.column;
  if (Column* key = aggregation_->KeyOf(field)) return *key;
  Refuse("EXPRESSION_NOT_AGGREGATE", at, "'{}' must be an aggregate expression or appear in GROUP BY clause",
         Excerpt(field.name));
}

std::vector<const Field*> QueryScope::FieldsOfTable(const Expr& prefix) const {
  const std::vector<std::string> path = PathOf(prefix);
  if (path.empty()) return {};
  translation().Spend(fields_.size() / 4, prefix.at);
  std::vector<const Field*> found;
  for (const Field& field : fields_) {
    if (!field.hidden && HasQualifier(field, path)) found.push_back(&field);
  }
  if (!found.empty() || environment_.outer == nullptr || ResolveHere(path, prefix.at).field != nullptr) return found;
  return environment_.outer->FieldsOfTable(prefix);
}

Typed QueryScope::Read(const Field& field, Position at) {
  if (Owns(field)) {
    was_read_ = true;
    return ColumnOf(field, at).Use();
  }
  Typed value = environment_.outer->Read(field, at);
  // DuckDB would give an aggregate of outer columns to the outer query.
  if (feeds_ != nullptr) return feeds_->Input(value, at);
  if (has_lambda_ && copies_ != nullptr) {
    Column& copy = translation().NewColumn(value.type, at);
    copies_->push_back(Define(value.sql, copy));
    return copy.Use();
  }
  value.needs = Needs::kOnce;
  return value;
}

std::optional<Typed> QueryScope::ReadName(const Expr& name) {
  const std::vector<std::string> path = PathOf(name);
  if (path.empty()) return std::nullopt;
  const Resolution found = Resolve(path, name.at);
  if (found.field != nullptr) return Read(*found.field, name.at);
  if (found.within_column) return std::nullopt;
  Refuse("COLUMN_NOT_FOUND", name.at, "Column '{}' cannot be resolved", Excerpt(Join(path, ".")));
}

Typed QueryScope::ReadParameter(const Expr& parameter) const {
  const std::vector<Expr>& values = translation().context().parameters;
  const auto index = static_cast<size_t>(parameter.number);
  if (index >= values.size() || !environment_.views.empty()) {
    Refuse("INVALID_PARAMETER_USAGE", parameter.at, "parameter {} has no value", index + 1);
  }
  if (Contains(values[index], [](const Expr& expr) { return expr.kind == Kind::kParameter; })) {
    Refuse("INVALID_PARAMETER_USAGE", parameter.at, "the value of parameter {} has a parameter", index + 1);
  }
  return TypeConstant(values[index], environment_, "A parameter");
}

std::optional<Typed> QueryScope::Substitute(const Expr& expr) {
  if (Column* key = aggregation_ == nullptr ? nullptr : aggregation_->KeyOf(expr, *this)) return key->Use();
  if (expr.query) return TypeSubquery(expr, *this);
  if (expr.kind == Kind::kParameter) return ReadParameter(expr);
  if (expr.kind != Kind::kGrouping) return ReadName(expr);
  if (aggregation_ == nullptr) {
    Refuse(feeds_ != nullptr     ? "NESTED_AGGREGATION"
           : windows_ != nullptr ? "MISSING_GROUP_BY"
                                 : "EXPRESSION_NOT_SCALAR",
           expr.at, "GROUPING needs a GROUP BY before it, and cannot be within an aggregate");
  }
  return aggregation_->Grouping(expr, WithOutputs(nullptr));
}

Scope& QueryScope::InputOf(const Expr& call) {
  const bool window = IsWindowCall(call);
  if (window ? windows_ == nullptr : aggregation_ == nullptr) {
    if (feeds_ != nullptr && !window) Refuse("NESTED_AGGREGATION", call.at, "Cannot nest aggregations");
    if (feeds_ != nullptr || (window && (in_window_ || aggregation_ != nullptr))) {
      Refuse("NESTED_WINDOW", call.at,
             "A window function cannot be in HAVING, an aggregate or another window function");
    }
    Refuse("EXPRESSION_NOT_SCALAR", call.at, "{} cannot contain aggregations or window functions", clause_);
  }
  if (window && !window_input_) {
    window_input_ = std::make_shared<QueryScope>(WithOutputs(outputs_));
    window_input_->in_window_ = true;
  } else if (!window && !aggregate_input_) {
    aggregate_input_ = std::make_shared<QueryScope>(Grouped(nullptr));
    aggregate_input_->feeds_ = aggregation_;
  }
  if (window) window_input_->has_lambda_ = has_lambda_;
  return window ? *window_input_ : *aggregate_input_;
}

std::string QueryScope::WindowOf(const Expr& call) {
  InputOf(call);
  return windows_->Print(call, *window_input_);
}

Typed QueryScope::Computed(const Expr& call, Typed value) {
  return IsWindowCall(call) ? windows_->Add(value, call.at) : aggregation_->Add(value, call.at);
}

Typed TypeConstant(const Expr& expr, const Environment& environment, std::string_view clause) {
  if (Contains(expr, [](const Expr& part) { return part.query != nullptr; })) {
    Refuse("EXPRESSION_NOT_CONSTANT", expr.at, "{} cannot contain a subquery", clause);
  }
  const Environment bare{environment.translation, environment.surroundings, nullptr, nullptr, environment.views};
  const std::vector<Field> none;
  return QueryScope(bare, none, clause).TypeOf(expr);
}

}  // namespace firn::sql::queries
