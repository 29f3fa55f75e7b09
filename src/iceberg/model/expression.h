#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "iceberg/model/value.h"

namespace firn::iceberg {

// A filter on rows, as in SQL: a comparison with a null is not true, and neither is its negation. Floating-point
// values compare with 0.0 equal to -0.0; engines disagree on NaN, so what is pruned by it holds for any of them.
struct Expression {
  enum class Op {
    kTrue,
    kFalse,
    kAnd,
    kOr,
    kIsNull,
    kNotNull,
    kIsNan,
    kNotNan,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kIn,
    kNotIn,
    kStartsWith,
    kNotStartsWith
  };

  Op op = Op::kTrue;
  FieldId field;              // A primitive one outside lists and maps.
  std::vector<Value> values;  // Of the field's type, never null or NaN. One, except for kIn and kNotIn.
  std::vector<Expression> children;

  static Expression Equal(FieldId field, Value value) { return {Op::kIn, field, {std::move(value)}}; }
  static Expression And(std::vector<Expression> all) { return {.op = Op::kAnd, .children = std::move(all)}; }
  static Expression Or(std::vector<Expression> any) { return {.op = Op::kOr, .children = std::move(any)}; }

  // The columns that it looks at, ordered.
  std::vector<FieldId> Fields() const;
};

// What is known of a column's values in some rows: a manifest's, a file's or a row group's. The default is nothing.
struct ColumnRange {
  bool may_have_null = true;
  bool may_have_nan = true;
  bool may_have_other = true;  // Any value but those two.
  std::optional<Value> lower;  // Bounds of the others, which need not be tight.
  std::optional<Value> upper;

  // All rows have this value, which may be null.
  static ColumnRange Exactly(const Value& value);
};

using RangeOf = std::function<ColumnRange(FieldId)>;

// False only if no row can match.
bool MightMatch(const Expression& filter, const RangeOf& range_of);
// True only if every row matches.
bool MustMatch(const Expression& filter, const RangeOf& range_of);

}  // namespace firn::iceberg
