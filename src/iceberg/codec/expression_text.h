#pragma once

#include <string>
#include <string_view>

#include "iceberg/model/expression.h"

// A filter in a form of Firn's own, for work that is stored and done later. It needs no schema.
namespace firn::iceberg {

std::string PrintExpression(const Expression& filter);
// Only for what PrintExpression gave.
Expression ReadExpression(std::string_view text);

}  // namespace firn::iceberg
