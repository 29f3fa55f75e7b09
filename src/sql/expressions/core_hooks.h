#pragma once

#include <string_view>

#include "sql/expressions/function_table.h"

namespace firn::sql {

// The hooks of operators.txt and aggregates.txt. Null if there is none of that name.
Hook FindCoreHook(std::string_view name);

}  // namespace firn::sql
