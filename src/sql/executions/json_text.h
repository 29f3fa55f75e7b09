#pragma once

#include "platform/base/json.h"
#include "sql/executions/result_file.h"
#include "sql/types/type.h"

namespace firn::sql {

// From a row of Trino's client protocol to the text that WriteAsText gives for the same values.
void WriteJsonAsText(const Json& row, const std::vector<Type>& types, ResultWriter& out);

}  // namespace firn::sql
