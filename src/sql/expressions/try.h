#pragma once

#include "sql/expressions/typed.h"
#include "sql/syntax/tree.h"

// TRY has two ways. DuckDB's try() catches everything, but is slow on bad rows, and sees only columns. So where it is
// exact, each function that would fail gives NULL instead, which the others pass on.
namespace firn::sql {

// `value` is the typed `operand`. A variable is one of a lambda around the TRY.
Typed Tried(const Expr& operand, Typed value, bool reads_variable);
Typed TriedCast(Typed value, const Type& type, bool reads_variable, Position at);

}  // namespace firn::sql
