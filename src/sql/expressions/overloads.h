#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "sql/expressions/function_table.h"

namespace firn::sql {

// An argument before an overload is chosen. A lambda can be typed only once its parameters' types are known.
struct Operand {
  Typed value;
  size_t lambda_parameters = 0;
  std::function<Argument(const std::vector<Type>&)> lambda;
};

struct Resolved {
  const Overload* overload;
  Call call;
};

// Refuses with FUNCTION_NOT_FOUND, or for an operator with TYPE_MISMATCH.
Resolved Resolve(std::string_view name, const std::vector<Operand>& operands, Position at);
Typed Apply(const Resolved& resolved);

}  // namespace firn::sql
