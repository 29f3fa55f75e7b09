#include "sql/queries/filters.h"

#include <algorithm>
#include <span>

#include "sql/queries/constants.h"
#include "sql/queries/subject.h"

namespace firn::sql::queries {
namespace {

using iceberg::Expression;
using Kind = Expr::Kind;
using Op = Expression::Op;

// Tests of one column for several values become one.
Expression Junction(Op op, std::vector<Expression> parts) {
  const Op neutral = op == Op::kAnd ? Op::kTrue : Op::kFalse;
  const Op decisive = op == Op::kAnd ? Op::kFalse : Op::kTrue;
  const Op list = op == Op::kAnd ? Op::kNotIn : Op::kIn;
  Expression whole{op};
  for (Expression& part : parts) {
    if (part.op == decisive) return {decisive};
    if (part.op == op) {
      std::ranges::move(part.children, std::back_inserter(whole.children));
    } else if (part.op == list && !whole.children.empty() && whole.children.back().op == list &&
               whole.children.back().field == part.field) {
      std::ranges::move(part.values, std::back_inserter(whole.children.back().values));
    } else if (part.op != neutral) {
      whole.children.push_back(std::move(part));
    }
  }
  if (whole.children.empty()) return {neutral};
  return whole.children.size() == 1 ? std::move(whole.children.front()) : std::move(whole);
}

std::string_view Opposite(std::string_view op) {
  if (op == "=") return "<>";
  if (op == "<>") return "=";
  if (op == "<") return ">=";
  if (op == "<=") return ">";
  return op == ">" ? "<=" : "<";
}

std::string_view Mirrored(std::string_view op) {
  if (op == "<") return ">";
  if (op == "<=") return ">=";
  if (op == ">") return "<";
  return op == ">=" ? "<=" : op;
}

bool LooksConstant(const Expr& expr) {
  return !Contains(expr, [](const Expr& part) { return part.kind == Kind::kIdentifier || part.query != nullptr; });
}

// Finds a filter that one table's row passes whenever a condition is true, or whenever it is false. A condition that
// is NULL is neither, so negation can be pushed down to the comparisons.
class Finder {
 public:
  Finder(const Sieve& table, QueryScope& scope) : table_(table), scope_(scope) {}

  // Whether the converse holds too.
  bool exact() const { return exact_; }

  Expression When(const Expr& condition, bool truth) {
    if (condition.kind == Kind::kNot) return When(condition.children.front(), !truth);
    if (condition.kind == Kind::kAnd || condition.kind == Kind::kOr) {
      std::vector<Expression> parts;
      parts.reserve(condition.children.size());
      for (const Expr& child : condition.children) parts.push_back(When(child, truth));
      return Junction((condition.kind == Kind::kAnd) == truth ? Op::kAnd : Op::kOr, std::move(parts));
    }
    std::optional<Expression> filter;
    if (scope_.translation().MayExamine(1 + condition.children.size() / 2)) filter = Test(condition, truth);
    exact_ = exact_ && filter.has_value();
    return std::move(filter).value_or(Expression{});
  }

 private:
  // Constants in the type in which they are compared with a subject.
  struct Operands {
    Subject subject;
    Type common;
    std::vector<iceberg::Value> values;
  };

  std::optional<Subject> SubjectOf(const Expr& expr) const {
    std::optional<Subject> subject = Subject::Of(expr, table_, scope_);
    return subject && !subject->field->type.IsNested() ? subject : std::nullopt;
  }

  std::optional<Operands> OperandsOf(const Expr& tested, std::span<const Expr> constants) {
    const std::optional<Subject> subject = SubjectOf(tested);
    if (!subject || !std::ranges::all_of(constants, LooksConstant)) return std::nullopt;
    std::optional<Type> common = subject->type;
    std::vector<Typed> typed;
    for (const Expr& constant : constants) {
      common = CommonType(*common, typed.emplace_back(scope_.TypeOf(constant)).type);
      if (!common) return std::nullopt;
    }
    Operands operands{*subject, *common};
    for (Typed& constant : typed) {
      auto value = TryEvaluate(Coerce(std::move(constant), *common, tested.at), scope_.translation());
      if (!value) return std::nullopt;
      operands.values.push_back(std::move(*value));
    }
    return operands;
  }

  Expression Comparison(const Operands& operands, size_t index, std::string_view op, bool truth) {
    const Subject& subject = operands.subject;
    std::optional<Expression> filter =
        subject.Compared(truth ? op : Opposite(op), operands.values[index], operands.common);
    const bool floating = subject.field->type.IsFloatingPoint();
    exact_ = exact_ && filter && !floating;
    if (!filter) return {};
    // With NaN, only <> is true, and all the others are false.
    if (floating && (op == "<>") == truth) return AnyOf({std::move(*filter), {Op::kIsNan, subject.field->id}});
    return std::move(*filter);
  }

  // Writers disagree on whether the fields of a NULL struct count as NULL.
  std::optional<Expression> NullTest(const std::optional<Subject>& subject, bool is_null) const {
    if (!subject || subject->nested) return std::nullopt;
    return Expression{is_null ? Op::kIsNull : Op::kNotNull, subject->field->id};
  }

  std::optional<Expression> Binary(const Expr& test, bool truth) {
    const bool mirrored = LooksConstant(test.children[0]);
    const auto operands =
        OperandsOf(test.children[mirrored ? 1 : 0], std::span(test.children).subspan(mirrored ? 0 : 1, 1));
    if (!operands) return std::nullopt;
    if (test.kind == Kind::kComparison)
      return Comparison(*operands, 0, mirrored ? Mirrored(test.text) : test.text, truth);
    if (iceberg::IsNull(operands->values[0])) return NullTest(operands->subject, !truth);
    Expression values = Comparison(*operands, 0, "<>", truth);
    if (!truth) return values;
    const std::optional<Expression> nulls = NullTest(operands->subject, true);
    return nulls ? std::optional(AnyOf({std::move(values), *nulls})) : std::nullopt;
  }

  // BETWEEN or IN.
  std::optional<Expression> Several(const Expr& test, bool truth) {
    const auto operands = OperandsOf(test.children[0], std::span(test.children).subspan(1));
    if (!operands) return std::nullopt;
    const bool between = test.kind == Kind::kBetween;
    std::vector<Expression> parts;
    parts.reserve(operands->values.size());
    for (size_t i = 0; i < operands->values.size(); ++i) {
      parts.push_back(Comparison(*operands, i, !between ? "=" : i == 0 ? ">=" : "<=", truth));
    }
    return Junction(between == truth ? Op::kAnd : Op::kOr, std::move(parts));
  }

  // LIKE or starts_with.
  std::optional<Expression> Prefix(const Expr& test, bool truth) {
    if (test.children.size() != 2) return std::nullopt;
    const auto operands = OperandsOf(test.children[0], std::span(test.children).subspan(1));
    if (!operands || operands->subject.field->type.kind != iceberg::TypeKind::kString) return std::nullopt;
    if (iceberg::IsNull(operands->values[0])) return Expression{Op::kFalse};
    const auto& pattern = std::get<std::string>(operands->values[0]);
    const size_t wildcard = test.kind == Kind::kLike ? pattern.find_first_of("%_") : pattern.size();
    if (wildcard == std::string::npos) return Comparison(*operands, 0, "=", truth);
    const bool only_prefix = pattern.find_first_not_of('%', wildcard) == std::string::npos;
    if (wildcard == 0 || (!only_prefix && !truth)) return std::nullopt;
    exact_ = exact_ && only_prefix;
    return Expression{
        truth ? Op::kStartsWith : Op::kNotStartsWith, operands->subject.field->id, {pattern.substr(0, wildcard)}};
  }

  std::optional<Expression> Test(const Expr& test, bool truth) {
    switch (test.kind) {
      case Kind::kNull:
        return Expression{Op::kFalse};
      case Kind::kBoolean:
        return Expression{(test.text == "true") == truth ? Op::kTrue : Op::kFalse};
      case Kind::kIsNull:
        return NullTest(SubjectOf(test.children.front()), truth);
      case Kind::kComparison:
      case Kind::kIsDistinct:
        return Binary(test, truth);
      case Kind::kBetween:
      case Kind::kInList:
        return Several(test, truth);
      case Kind::kLike:
        return Prefix(test, truth);
      case Kind::kCall:
        return test.text == "starts_with" ? Prefix(test, truth) : std::nullopt;
      default:
        const std::optional<Subject> flag = SubjectOf(test);
        return flag ? flag->Compared("=", truth, flag->type) : std::nullopt;
    }
  }

  const Sieve& table_;
  QueryScope& scope_;
  bool exact_ = true;
};

bool PassesNulls(const Expression& filter) {
  return iceberg::MightMatch(filter, [](iceberg::FieldId) { return iceberg::ColumnRange::Exactly({}); });
}

}  // namespace

Expression AllOf(std::vector<Expression> all) { return Junction(Op::kAnd, std::move(all)); }
Expression AnyOf(std::vector<Expression> any) { return Junction(Op::kOr, std::move(any)); }

bool Prune(const std::vector<Prunable>& tables, const Expr& condition, QueryScope& scope) {
  bool exact = true;
  for (const Prunable& table : tables) {
    Finder finder(*table.sieve, scope);
    Expression filter = finder.When(condition, true);
    exact = exact && finder.exact() && !table.padded;
    if (!table.padded || !PassesNulls(filter)) table.sieve->filters.push_back(std::move(filter));
  }
  return exact;
}

void ShareOrigins(const Expr& condition, const QueryScope& scope) {
  if (condition.kind == Kind::kAnd) {
    for (const Expr& child : condition.children) ShareOrigins(child, scope);
  } else if (condition.kind == Kind::kComparison && condition.text == "=") {
    const Field* a = scope.FieldOf(condition.children[0]);
    const Field* b = scope.FieldOf(condition.children[1]);
    if (a == nullptr || b == nullptr) return;
    a->column->InheritOrigins(*b->column);
    b->column->InheritOrigins(*a->column);
  }
}

}  // namespace firn::sql::queries
