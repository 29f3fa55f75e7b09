#pragma once

#include <optional>
#include <string>

#include "iceberg/model/value.h"
#include "sql/types/type.h"

namespace firn::sql {

// The most demanding thing in an expression, which decides where DuckDB accepts it and whether it may be repeated.
enum class Needs {
  kNothing,  // A constant.
  kColumns,
  kGroup,  // An aggregate or window function.
  kOnce,   // A subquery or a random value.
};

// An expression that has been checked and printed.
struct Typed {
  // DuckDB text, whose type is exactly FormOf(type), and which needs no brackets to be an operand.
  std::string sql;
  Type type;
  Needs needs = Needs::kColumns;
  // Its value if it is a literal, perhaps coerced; as for LiteralOf.
  std::optional<iceberg::Value> literal;
  // For a zoned timestamp whose type has no zone: DuckDB text for the zone's name in each row, if that is known.
  std::string zone_sql;
  // For decimal arithmetic of more than 18 digits: the same in 64 bits, which is three times as fast but may overflow.
  std::string quick_sql;
};

Typed Literal(iceberg::Value value, const Type& type);
inline Typed NullOf(const Type& type) { return Literal({}, type); }

}  // namespace firn::sql
