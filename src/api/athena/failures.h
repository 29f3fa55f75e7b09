#pragma once

#include "platform/base/json_writer.h"
#include "sql/executions/execution.h"

namespace firn::api::athena {

// The member AthenaError of an execution that failed.
void WriteAthenaError(const sql::Execution& execution, JsonWriter& out);

}  // namespace firn::api::athena
