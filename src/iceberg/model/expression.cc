#include "iceberg/model/expression.h"

#include <algorithm>

namespace firn::iceberg {
namespace {

using Op = Expression::Op;

std::strong_ordering CompareInSql(const Value& a, const Value& b) {
  const auto* left = std::get_if<double>(&a);
  const auto* right = std::get_if<double>(&b);
  return left != nullptr && right != nullptr && *left == *right ? std::strong_ordering::equal : Compare(a, b);
}

struct Verdict {
  bool some = true;  // May match.
  bool all = false;  // Surely match.

  Verdict Negated() const { return {!all, !some}; }
};

// The bounds of a range, where they can be trusted.
class Bounds {
 public:
  explicit Bounds(const ColumnRange& range) {
    const auto* lower = range.lower ? &*range.lower : nullptr;
    const auto* upper = range.upper ? &*range.upper : nullptr;
    // Old writers let a NaN into one bound, which spoilt the other too.
    if ((lower != nullptr && IsNan(*lower)) || (upper != nullptr && IsNan(*upper))) return;
    if (lower != nullptr && upper != nullptr && CompareInSql(*lower, *upper) > 0) return;
    lower_ = lower;
    upper_ = upper;
  }

  Verdict Below(const Value& value) const {
    return {!Fits(lower_, value) || CompareInSql(*lower_, value) < 0,
            Fits(upper_, value) && CompareInSql(*upper_, value) < 0};
  }

  Verdict Above(const Value& value) const {
    return {!Fits(upper_, value) || CompareInSql(*upper_, value) > 0,
            Fits(lower_, value) && CompareInSql(*lower_, value) > 0};
  }

  Verdict Among(const std::vector<Value>& values) const {
    return {std::ranges::any_of(values, [&](const Value& value) { return !Below(value).all && !Above(value).all; }),
            std::ranges::any_of(values, [&](const Value& value) { return !Below(value).some && !Above(value).some; })};
  }

  Verdict StartingWith(const Value& prefix) const {
    const auto& text = std::get<std::string>(prefix);
    const auto order = [&](const Value* bound, int unknown) {
      return Fits(bound, prefix) ? std::get<std::string>(*bound).compare(0, text.size(), text) : unknown;
    };
    const int lower = order(lower_, -1);
    const int upper = order(upper_, 1);
    return {lower <= 0 && upper >= 0, lower == 0 && upper == 0};
  }

 private:
  static bool Fits(const Value* bound, const Value& value) {
    return bound != nullptr && bound->index() == value.index();
  }

  const Value* lower_ = nullptr;
  const Value* upper_ = nullptr;
};

// For the values that are neither null nor NaN.
Verdict JudgeOthers(const Expression& leaf, const ColumnRange& range) {
  const Bounds bounds(range);
  switch (leaf.op) {
    case Op::kLess:
      return bounds.Below(leaf.values.at(0));
    case Op::kGreaterOrEqual:
      return bounds.Below(leaf.values.at(0)).Negated();
    case Op::kGreater:
      return bounds.Above(leaf.values.at(0));
    case Op::kLessOrEqual:
      return bounds.Above(leaf.values.at(0)).Negated();
    case Op::kIn:
      return bounds.Among(leaf.values);
    case Op::kNotIn:
      return bounds.Among(leaf.values).Negated();
    case Op::kStartsWith:
      return bounds.StartingWith(leaf.values.at(0));
    case Op::kNotStartsWith:
      return bounds.StartingWith(leaf.values.at(0)).Negated();
    default:
      const bool holds = leaf.op == Op::kNotNull || leaf.op == Op::kNotNan;
      return {holds, holds};
  }
}

// Some engines sort NaN above all numbers, and in others no comparison with it is true.
Verdict JudgeNan(Op op) {
  if (op == Op::kIsNan || op == Op::kNotNull) return {true, true};
  return {op == Op::kGreater || op == Op::kGreaterOrEqual || op == Op::kNotIn, false};
}

Verdict JudgeLeaf(const Expression& leaf, const ColumnRange& range) {
  Verdict verdict{false, true};
  const auto include = [&](Verdict part) { verdict = {verdict.some || part.some, verdict.all && part.all}; };
  if (range.may_have_null) include({leaf.op == Op::kIsNull || leaf.op == Op::kNotNan, leaf.op == Op::kIsNull});
  if (range.may_have_nan && (leaf.values.empty() || std::holds_alternative<double>(leaf.values[0])))
    include(JudgeNan(leaf.op));
  if (range.may_have_other) include(JudgeOthers(leaf, range));
  // Statistics that allow no value at all are wrong, or of no rows.
  return range.may_have_null || range.may_have_nan || range.may_have_other ? verdict : Verdict();
}

bool Judge(const Expression& filter, const RangeOf& range_of, bool Verdict::* question) {
  const auto judge = [&](const Expression& child) { return Judge(child, range_of, question); };
  if (filter.op == Op::kTrue || filter.op == Op::kFalse) return filter.op == Op::kTrue;
  if (filter.op == Op::kAnd) return std::ranges::all_of(filter.children, judge);
  if (filter.op == Op::kOr) return std::ranges::any_of(filter.children, judge);
  return JudgeLeaf(filter, range_of(filter.field)).*question;
}

void CollectFields(const Expression& filter, std::vector<FieldId>& fields) {
  if (filter.op > Op::kOr) fields.push_back(filter.field);
  for (const Expression& child : filter.children) CollectFields(child, fields);
}

}  // namespace

std::vector<FieldId> Expression::Fields() const {
  std::vector<FieldId> fields;
  CollectFields(*this, fields);
  std::ranges::sort(fields);
  fields.erase(std::ranges::unique(fields).begin(), fields.end());
  return fields;
}

ColumnRange ColumnRange::Exactly(const Value& value) {
  if (IsNull(value) || IsNan(value)) return {IsNull(value), IsNan(value), false};
  return {false, false, true, value, value};
}

bool MightMatch(const Expression& filter, const RangeOf& range_of) { return Judge(filter, range_of, &Verdict::some); }
bool MustMatch(const Expression& filter, const RangeOf& range_of) { return Judge(filter, range_of, &Verdict::all); }

}  // namespace firn::iceberg
