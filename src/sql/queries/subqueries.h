#pragma once

#include "sql/queries/scope.h"

namespace firn::sql::queries {

// A scalar subquery, EXISTS, IN, ANY or ALL.
Typed TypeSubquery(const Expr& expr, QueryScope& scope);

}  // namespace firn::sql::queries
