#include "sql/queries/same_expression.h"

#include <algorithm>

#include "platform/base/text.h"

namespace firn::sql::queries {
namespace {

using Kind = Expr::Kind;

bool SameType(const TypeName& a, const TypeName& b) {
  return a.name == b.name && a.numbers == b.numbers && a.field == b.field &&
         std::ranges::equal(a.arguments, b.arguments, SameType);
}

void AppendOrder(const std::vector<SortKey>& keys, std::string& shape) {
  for (const SortKey& key : keys) shape += fmt::format("{:d}{:d},", key.descending, key.nulls_first);
}

// All of a call's clauses but the expressions in them.
std::string ShapeOf(const CallClauses& clauses) {
  std::string shape =
      fmt::format("{} {} {} ", clauses.distinct, clauses.filter.has_value(), static_cast<int>(clauses.nulls));
  AppendOrder(clauses.order_by, shape);
  if (!clauses.over) return shape;
  const Window& window = *clauses.over;
  shape += fmt::format(" over {} ", window.partition_by.size());
  AppendOrder(window.order_by, shape);
  if (window.frame) {
    shape += fmt::format(" frame {} {} {}", static_cast<int>(window.frame->unit),
                         static_cast<int>(window.frame->start.kind), static_cast<int>(window.frame->end.kind));
  }
  return window.base ? shape + " base " + AsciiLower(window.base->text) : shape;
}

bool IsName(const Expr& expr) { return expr.kind == Kind::kIdentifier || expr.kind == Kind::kField; }

bool SameNode(const Expr& a, const Expr& b) {
  return a.kind == b.kind && (IsName(a) ? EqualsIgnoringCase(a.text, b.text) : a.text == b.text) &&
         a.children.size() == b.children.size() && a.names == b.names && a.number == b.number &&
         a.negative == b.negative && a.query == b.query && (!a.type || SameType(*a.type, *b.type)) &&
         (a.clauses && b.clauses ? ShapeOf(*a.clauses) == ShapeOf(*b.clauses) : a.clauses == b.clauses);
}

std::vector<const Expr*> OperandsOf(const Expr& expr) {
  std::vector<const Expr*> operands;
  ForEachOperand(expr, [&](const Expr& operand) { operands.push_back(&operand); });
  return operands;
}

class Matcher {
 public:
  Matcher(const QueryScope& left, const QueryScope& right) : left_(left), right_(right) {}

  bool Same(const Expr& a, const Expr& b) {
    left_.translation().Spend(kUnitsPerLookUp, a.at);
    if (IsName(a) && IsName(b)) {
      const Field* x = IsBound(a) ? nullptr : left_.FieldOf(a);
      const Field* y = IsBound(b) ? nullptr : right_.FieldOf(b);
      if (x != nullptr || y != nullptr) return x == y;
    }
    if (!SameNode(a, b)) return false;
    const size_t outside = bound_.size();
    if (a.kind == Kind::kLambda) {
      for (const std::string& name : a.names) bound_.push_back(AsciiLower(name));
    }
    const bool same =
        std::ranges::equal(OperandsOf(a), OperandsOf(b), [&](const Expr* x, const Expr* y) { return Same(*x, *y); });
    bound_.resize(outside);
    return same;
  }

 private:
  bool IsBound(const Expr& name) const {
    if (bound_.empty()) return false;
    const std::vector<std::string> path = PathOf(name);
    return !path.empty() && std::ranges::find(bound_, path.front()) != bound_.end();
  }

  const QueryScope& left_;
  const QueryScope& right_;
  std::vector<std::string> bound_;  // The parameters of the lambdas around.
};

}  // namespace

bool SameExpression(const Expr& a, const QueryScope& scope_of_a, const Expr& b, const QueryScope& scope_of_b) {
  return Matcher(scope_of_a, scope_of_b).Same(a, b);
}

}  // namespace firn::sql::queries
