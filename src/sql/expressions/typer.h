#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/clock.h"
#include "sql/expressions/typed.h"
#include "sql/syntax/tree.h"

// Checks expressions by Trino's rules and prints them for DuckDB. All of these refuse by name, with a position.
// Variables in the text are named like x_12.
namespace firn::sql {

// What is fixed for a whole statement.
struct Surroundings {
  Instant now;
  std::string user;
  std::string catalog;
  std::string database;
};

// What an expression cannot know by itself.
class Scope {
 public:
  virtual ~Scope() = default;

  virtual const Surroundings& surroundings() const = 0;

  // Asked first about every node that mentions no parameter of an enclosing lambda. Answers for columns, grouping keys,
  // parameters, GROUPING and subqueries of every kind (which need kOnce). A kIdentifier that it declines is not found;
  // a kField that it declines is the field of a row.
  virtual std::optional<Typed> Substitute(const Expr& expr) = 0;

  // The scope of the arguments, filter and order of an aggregate or window call. Refuses where no such call may be.
  virtual Scope& InputOf(const Expr& call) = 0;
  // What follows OVER for a window call, with its brackets.
  virtual std::string WindowOf(const Expr& call) = 0;
  // Gets each finished aggregate or window call, and may put a column in its place. Its text may hold several of
  // DuckDB's aggregates within a scalar expression.
  virtual Typed Computed(const Expr& /*call*/, Typed value) { return value; }
};

// Whether a call of that name without OVER aggregates.
bool IsAggregate(std::string_view function);

// An implicit conversion, as to a CommonType. Refuses with TYPE_MISMATCH if there is none.
Typed Coerce(Typed value, const Type& type, Position at);
// CAST.
Typed Cast(Typed value, const Type& type, Position at);
// For storing in a column: also narrows numbers and times, as INSERT does.
Typed Assign(Typed value, const Type& type, Position at);

// The operator is one of = <> < <= > >=, or "IS DISTINCT FROM". Coerces the operands.
Typed Compare(std::string_view op, Typed left, Typed right, Position at);
// Whether DuckDB's own = and < give Trino's answers. They do not for NaN, nor for NULL within a container. Its
// grouping, DISTINCT and sorting are right for every type that holds no map.
bool ComparesPlainly(const Type& type);

// DuckDB's INTERVAL for one of Trino's, as a RANGE frame needs it.
std::string IntervalForm(const Typed& interval);

}  // namespace firn::sql
