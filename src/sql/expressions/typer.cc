#include "sql/expressions/typer.h"

#include <algorithm>
#include <map>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/comparisons.h"
#include "sql/expressions/expression_typer.h"
#include "sql/expressions/literals.h"
#include "sql/expressions/tokens.h"
#include "sql/expressions/try.h"
#include "sql/expressions/zones.h"
#include "sql/natives/time_text.h"
#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using Kind = Expr::Kind;

// A lambda may be typed several times, and so may those within it.
constexpr int kMaxSteps = 500'000;
// Lambdas can double a text or a type with each level.
constexpr size_t kMaxWork = 128 << 20;
constexpr size_t kMaxTypes = 100'000;
constexpr size_t kWorkPerKeptType = 64;
constexpr size_t kWorkPerPassingType = 2;
constexpr size_t kMaxRepeatedLogicBytes = 64 << 10;

size_t CountTypesBelow(const Type& type, int depth, Position at) {
  if (depth > kMaxTreeDepth) Refuse("NOT_SUPPORTED", at, "a type is nested more than {} levels deep", kMaxTreeDepth);
  size_t count = 1;
  for (const Type& child : type.children) count += CountTypesBelow(child, depth + 1, at);
  return count;
}

Typed FieldOf(Typed row, size_t index) {
  const Type type = row.type.children[index].Named("");
  return Render(fmt::format("struct_extract($1, '{}')", FieldForm(index)), {std::move(row)}, type);
}

std::string_view FunctionFor(const Expr& extract) {
  static const std::map<std::string_view, std::string_view> functions = {{"year", "year"},
                                                                         {"quarter", "quarter"},
                                                                         {"month", "month"},
                                                                         {"week", "week"},
                                                                         {"day", "day"},
                                                                         {"day_of_month", "day"},
                                                                         {"day_of_week", "day_of_week"},
                                                                         {"dow", "day_of_week"},
                                                                         {"day_of_year", "day_of_year"},
                                                                         {"doy", "day_of_year"},
                                                                         {"year_of_week", "year_of_week"},
                                                                         {"yow", "year_of_week"},
                                                                         {"hour", "hour"},
                                                                         {"minute", "minute"},
                                                                         {"second", "second"},
                                                                         {"timezone_hour", "timezone_hour"},
                                                                         {"timezone_minute", "timezone_minute"}};
  const auto found = functions.find(extract.text);
  if (found == functions.end()) Refuse("SYNTAX_ERROR", extract.at, "Invalid EXTRACT field: {}", Excerpt(extract.text));
  return found->second;
}

Typed Extract(const Expr& expr, Typed value) {
  const std::string_view function = FunctionFor(expr);
  const Type& type = value.type;
  const bool of_clock = function == "hour" || function == "minute" || function == "second";
  bool fits = type.IsTimestamp() || type.Is(of_clock ? TypeKind::kTime : TypeKind::kDate);
  if (type.Is(TypeKind::kIntervalDay)) fits = of_clock || function == "day";
  if (type.Is(TypeKind::kIntervalMonth)) fits = function == "year" || function == "month";
  if (function.starts_with("timezone")) fits = type.Is(TypeKind::kTimestampTz);
  if (!fits) Refuse("TYPE_MISMATCH", expr.at, "Cannot extract {} from {}", AsciiUpper(expr.text), type.Name());
  return CallFunction(function, {std::move(value)}, expr.at);
}

// DuckDB stops at the operand that decides an AND or an OR only where it chooses rows, as after WHEN. Elsewhere,
// n <> 0 AND 6 / n > 1 would fail.
Typed ShortCircuited(Typed whole, bool is_and, const std::vector<Typed>& operands) {
  const auto may_fail = [](const Typed& operand) { return operand.sql.find("firn_") != std::string::npos; };
  if (whole.needs == Needs::kOnce || whole.sql.size() > kMaxRepeatedLogicBytes ||
      std::none_of(operands.begin() + 1, operands.end(), may_fail)) {
    return whole;
  }
  std::string decided;
  for (const Typed& operand : operands)
    decided += fmt::format("WHEN {}{} THEN {} ", is_and ? "NOT " : "", operand.sql, !is_and);
  whole.sql = fmt::format("(CASE {}ELSE {} END)", decided, whole.sql);
  return whole;
}

// What stands before each value, and after the last.
template <typename Prefix>
Typed Listed(const std::vector<Typed>& values, const Type& type, Prefix prefix, std::string_view end) {
  Typed result{.type = type, .needs = Needs::kNothing};
  for (size_t i = 0; i < values.size(); ++i) {
    result.sql += prefix(i) + values[i].sql;
    result.needs = std::max(result.needs, values[i].needs);
  }
  result.sql += end;
  return result;
}

}  // namespace

size_t CountTypes(const Type& type, Position at) {
  const size_t count = CountTypesBelow(type, 0, at);
  if (count > kMaxTypes) Refuse("QUERY_TEXT_TOO_LARGE", at, "a type has more than {} parts", kMaxTypes);
  return count;
}

Typed ExpressionTyper::Value(const Expr& expr) { return WithFixedZone(AnyZone(expr)); }

Typed ExpressionTyper::AnyZone(const Expr& expr) { return Counted(expr, kWorkPerKeptType); }

Typed ExpressionTyper::Counted(const Expr& expr, size_t work_per_type) {
  if (++steps_ > kMaxSteps || work_ > kMaxWork) Refuse("QUERY_TEXT_TOO_LARGE", expr.at, "The expression is too large");
  std::optional<Typed> known = FromScope(expr);
  Typed value = known ? Lifted(std::move(*known)) : Compute(expr);
  work_ += (value.sql.size() + value.zone_sql.size()) / 2 + CountTypes(value.type, expr.at) * work_per_type;
  return value;
}

std::vector<Typed> ExpressionTyper::Operands(const Expr& parent) {
  std::vector<Typed> operands;
  operands.reserve(parent.children.size());
  for (const Expr& child : parent.children) operands.push_back(AnyZone(child));
  return operands;
}

std::optional<Typed> ExpressionTyper::FromScope(const Expr& expr) {
  if (parameters_.empty()) return scope_.Substitute(expr);
  if (expr.query) Refuse("NOT_SUPPORTED", expr.at, "A lambda cannot hold a subquery");
  const bool mentions_parameter = Contains(expr, [&](const Expr& part) {
    return part.kind == Kind::kIdentifier &&
           std::ranges::find(parameters_, AsciiLower(part.text), &Parameter::name) != parameters_.end();
  });
  if (mentions_parameter) return std::nullopt;
  return scope_.Substitute(expr);
}

Typed ExpressionTyper::Compute(const Expr& expr) {
  if (expr.kind <= Kind::kInterval) return TypeLiteral(expr);
  switch (expr.kind) {
    case Kind::kIdentifier:
      return Variable(expr);
    case Kind::kField:
      return Field(expr);
    case Kind::kSubscript:
      return Subscript(expr);
    case Kind::kNegate:
      return CallFunction("operator-", Operands(expr), expr.at);
    case Kind::kUnaryPlus:
      return CallFunction("operator+", Operands(expr), expr.at);
    case Kind::kArithmetic:
      return CallFunction("operator" + expr.text, Operands(expr), expr.at);
    case Kind::kLike:
      return CallFunction("operator LIKE", Operands(expr), expr.at);
    case Kind::kComparison:
    case Kind::kIsDistinct:
      return Comparison(expr);
    case Kind::kIsNull:
      return Render("$1 IS NULL", Operands(expr), Type::Boolean());
    case Kind::kNot:
    case Kind::kAnd:
    case Kind::kOr:
      return Logic(expr);
    case Kind::kBetween:
      return Between(Operands(expr), expr.at);
    case Kind::kInList:
      return InList(Operands(expr), expr.at);
    case Kind::kNullIf:
      return NullIf({Value(expr.children[0]), AnyZone(expr.children[1])}, expr.at);
    case Kind::kCase:
    case Kind::kSimpleCase:
    case Kind::kIf:
      return Case(expr);
    case Kind::kCoalesce:
    case Kind::kArray:
    case Kind::kRow:
      return Collection(expr);
    case Kind::kTry:
    case Kind::kTryCast:
      return Try(expr);
    case Kind::kCast:
      return Cast(AnyZone(expr.children[0]), ResolveType(*expr.type, "TYPE_MISMATCH"), expr.at);
    case Kind::kCall:
      return FunctionCall(expr);
    case Kind::kExtract:
      return Extract(expr, AnyZone(expr.children[0]));
    case Kind::kAtTimeZone:
      return AtTimeZone(expr);
    case Kind::kCurrent:
      return Current(expr.text, expr.number, expr.at);
    case Kind::kLambda:
      Refuse("TYPE_MISMATCH", expr.at, "A lambda can only be the argument of a function");
    default:
      Refuse("NOT_SUPPORTED", expr.at, "A subquery, a parameter or GROUPING is not allowed here");
  }
}

Typed ExpressionTyper::Condition(const Expr& expr, bool is_filter) {
  if (is_filter) filter_ = &expr;
  return Coerce(AnyZone(expr), Type::Boolean(), expr.at);
}

Typed ExpressionTyper::Variable(const Expr& identifier) {
  const auto found =
      std::ranges::find(parameters_.rbegin(), parameters_.rend(), AsciiLower(identifier.text), &Parameter::name);
  if (found != parameters_.rend()) return found->value;
  Refuse("COLUMN_NOT_FOUND", identifier.at, "Column '{}' cannot be resolved", Excerpt(identifier.text));
}

Typed ExpressionTyper::Field(const Expr& expr) {
  Typed row = Counted(expr.children[0], kWorkPerPassingType);
  if (!row.type.Is(TypeKind::kRow)) {
    Refuse("TYPE_MISMATCH", expr.at, "A value of type {} has no field '{}'", row.type.Name(), expr.text);
  }
  const auto& fields = row.type.children;
  const auto is_named = [&](const Type& field) { return EqualsIgnoringCase(field.field, expr.text); };
  const auto matches = std::ranges::count_if(fields, is_named);
  if (matches == 0) Refuse("COLUMN_NOT_FOUND", expr.at, "{} has no field '{}'", row.type.Name(), expr.text);
  if (matches > 1) Refuse("AMBIGUOUS_NAME", expr.at, "Ambiguous row field reference: {}", expr.text);
  const auto index = static_cast<size_t>(std::ranges::find_if(fields, is_named) - fields.begin());
  return FieldOf(std::move(row), index);
}

Typed ExpressionTyper::Subscript(const Expr& expr) {
  std::vector<Typed> operands = Operands(expr);
  if (!operands[0].type.Is(TypeKind::kRow)) return CallFunction("operator[]", std::move(operands), expr.at);
  const Expr& index = expr.children[1];
  if (index.kind != Kind::kInteger) Refuse("EXPRESSION_NOT_CONSTANT", index.at, "A row's subscript must be a number");
  const size_t count = operands[0].type.children.size();
  const size_t number = ParseInteger<size_t>(index.text).value_or(0);
  if (number < 1 || number > count) {
    Refuse("INVALID_FUNCTION_ARGUMENT", index.at, "The row's subscript must be from 1 to {}", count);
  }
  return FieldOf(std::move(operands[0]), number - 1);
}

Typed ExpressionTyper::Comparison(const Expr& expr) {
  const Expr& left = expr.children[0];
  const Expr& right = expr.children[1];
  // Field by field, two rows can be the keys of a join.
  if (expr.text == "=" && left.kind == Kind::kRow && right.kind == Kind::kRow &&
      left.children.size() == right.children.size()) {
    std::vector<Typed> matches;
    for (size_t i = 0; i < left.children.size(); ++i) {
      Typed field = AnyZone(left.children[i]);
      matches.push_back(Compare("=", std::move(field), AnyZone(right.children[i]), expr.at));
    }
    return Connect("AND", matches);
  }
  std::vector<Typed> sides = Operands(expr);
  const std::string op = expr.kind == Kind::kIsDistinct ? "IS DISTINCT FROM" : expr.text;
  return Compare(op, std::move(sides[0]), std::move(sides[1]), expr.at);
}

Typed ExpressionTyper::Logic(const Expr& expr) {
  const bool is_filter = filter_ == &expr && expr.kind != Kind::kNot;
  std::vector<Typed> conditions;
  conditions.reserve(expr.children.size());
  for (const Expr& child : expr.children) conditions.push_back(Condition(child, is_filter));
  if (expr.kind == Kind::kNot) return Render("NOT $1", std::move(conditions), Type::Boolean());
  const bool is_and = expr.kind == Kind::kAnd;
  Typed whole = Connect(is_and ? "AND" : "OR", conditions);
  return is_filter ? whole : ShortCircuited(std::move(whole), is_and, conditions);
}

Typed ExpressionTyper::Case(const Expr& expr) {
  const bool is_simple = expr.kind == Kind::kSimpleCase;
  std::vector<Typed> tests;
  std::vector<Typed> results;
  if (is_simple) tests.push_back(AnyZone(expr.children[0]));
  for (size_t i = tests.size(); i + 1 < expr.children.size(); i += 2) {
    tests.push_back(is_simple ? AnyZone(expr.children[i]) : Condition(expr.children[i], true));
    results.push_back(Value(expr.children[i + 1]));
  }
  results.push_back(Value(expr.children.back()));
  Unify(tests, "The operand and the WHEN values of CASE", expr.at);
  Unify(results, "All results of CASE or IF", expr.at);

  std::string text = "CASE";
  for (size_t i = 1; i < results.size(); ++i) {
    const std::string test = is_simple ? fmt::format("$equal[$1]($1, ${})", i + 1) : fmt::format("${}", i);
    text += fmt::format(" WHEN {} THEN ${}", test, tests.size() + i);
  }
  const Type type = results[0].type;
  tests.insert(tests.end(), results.begin(), results.end());
  text += fmt::format(" ELSE ${} END", tests.size());
  return Render(text, std::move(tests), type, expr.at);
}

Typed ExpressionTyper::Collection(const Expr& expr) {
  std::vector<Typed> values = Operands(expr);
  std::vector<Type> types;
  for (Typed& value : values) {
    value = WithFixedZone(std::move(value));
    types.push_back(value.type.Named(""));
  }
  if (expr.kind == Kind::kRow) {
    const auto prefix = [](size_t i) { return fmt::format("{}{} := ", i == 0 ? "struct_pack(" : ", ", FieldForm(i)); };
    return Listed(values, Type::Row(std::move(types)), prefix, ")");
  }
  if (values.empty()) return Render("CAST([] AS ${result})", {}, Type::Array({}));
  if (expr.kind == Kind::kCoalesce) return Coalesce(std::move(values), expr.at);
  Unify(values, "All elements of an ARRAY", expr.at);
  return Listed(values, Type::Array(values[0].type), [](size_t i) { return i == 0 ? "list_value(" : ", "; }, ")");
}

Typed ExpressionTyper::Try(const Expr& expr) {
  const bool is_outermost = !lifted_;
  if (is_outermost) lifted_.emplace();
  ++lifting_depth_;
  const Typed value = AnyZone(expr.children[0]);
  --lifting_depth_;
  const bool reads_variable =
      HasToken(value.sql, lifted_->name()) ||
      std::ranges::any_of(parameters_, [&](const Parameter& one) { return HasToken(value.sql, one.value.sql); });
  Typed tried = expr.kind == Kind::kTry
                    ? Tried(expr.children[0], value, reads_variable)
                    : TriedCast(value, ResolveType(*expr.type, "TYPE_MISMATCH"), reads_variable, expr.at);
  return is_outermost ? std::exchange(lifted_, std::nullopt)->Around(std::move(tried)) : tried;
}

Typed ExpressionTyper::AtTimeZone(const Expr& expr) {
  std::vector<Typed> operands = Operands(expr);
  Typed& value = operands[0];
  Typed& zone = operands[1];
  if (value.type.Is(TypeKind::kTime)) Refuse("NOT_SUPPORTED", expr.at, "The type time with time zone is not supported");
  if (!value.type.IsTimestamp()) Refuse("TYPE_MISMATCH", expr.at, "A {} has no time zone", value.type.Name());
  if (zone.type.Is(TypeKind::kIntervalDay) && zone.literal && !iceberg::IsNull(*zone.literal)) {
    zone = Literal(OffsetText(std::get<int64_t>(*zone.literal) % kMicrosPerDay * kMicrosPerMilli), Type::Varchar());
  }
  return CallFunction("at_timezone", std::move(operands), expr.at);
}

Typed ExpressionTyper::Current(std::string_view name, int precision, Position at) const {
  const Surroundings& around = scope_.surroundings();
  const auto text = [](const std::string& value) {
    return value.empty() ? NullOf(Type::Varchar()) : Literal(value, Type::Varchar());
  };
  if (name == "current_user") return text(around.user);
  if (name == "current_catalog") return text(around.catalog);
  if (name == "current_schema") return text(around.database);
  const int64_t now = EpochMillis(around.now) * kMicrosPerMilli;
  if (name == "current_date") return Literal(FloorDivide(now, kMicrosPerDay), Type::Date());

  TypeName type{.numbers = {precision < 0 ? 3 : precision}, .at = at};
  if (name == "current_timestamp") type.name = "timestamp with time zone";
  if (name == "localtimestamp") type.name = "timestamp";
  if (name == "localtime") type.name = "time";
  if (type.name.empty()) Refuse("NOT_SUPPORTED", at, "{} is not supported", name);
  const std::string written =
      name == "localtime" ? natives::TimeText(FloorModulo(now, kMicrosPerDay), 3) : natives::TimestampText(now, 3);
  return Cast(text(written), ResolveType(type), at);
}

}  // namespace firn::sql
