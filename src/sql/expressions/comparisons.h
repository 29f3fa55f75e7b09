#pragma once

#include <string_view>
#include <vector>

#include "sql/expressions/typed.h"

namespace firn::sql {

// Coerces them all to their common type. `what` names them if there is none.
void Unify(std::vector<Typed>& values, std::string_view what, Position at);

// Each takes the children of its node.
Typed Between(std::vector<Typed> operands, Position at);
Typed InList(std::vector<Typed> operands, Position at);
Typed Coalesce(std::vector<Typed> operands, Position at);
Typed NullIf(std::vector<Typed> operands, Position at);

// The operator is AND or OR.
Typed Connect(std::string_view op, const std::vector<Typed>& conditions);

}  // namespace firn::sql
