#pragma once

#include "sql/queries/scope.h"

namespace firn::sql::queries {

// Whether two expressions, each with its own scope, are the same but for how they spell columns.
bool SameExpression(const Expr& a, const QueryScope& scope_of_a, const Expr& b, const QueryScope& scope_of_b);

}  // namespace firn::sql::queries
