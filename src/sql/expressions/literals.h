#pragma once

#include <optional>

#include "sql/expressions/typed.h"
#include "sql/syntax/tree.h"

namespace firn::sql {

// For the kinds from kNull to kInterval.
Typed TypeLiteral(const Expr& expr);

// The cast of a literal as a literal, so that it can prune files. Nothing if it is left to run time.
std::optional<Typed> FoldCast(const Typed& value, const Type& to);

}  // namespace firn::sql
