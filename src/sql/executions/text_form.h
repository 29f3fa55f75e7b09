#pragma once

#include <string>

#include "iceberg/data/batches.h"
#include "sql/executions/execution.h"
#include "sql/executions/result_file.h"
#include "sql/types/type.h"

// Types and values as Athena shows them.
namespace firn::sql {

// Refuses a type whose values cannot be shown.
ColumnInfo InfoOf(const std::string& name, const Type& type);

// As hex digits, with spaces between the bytes.
void AppendBytes(std::string& out, std::string_view bytes);

// From a batch in the engine's forms of these types. Returns how many rows it has.
int64_t WriteAsText(const iceberg::Batch& batch, const std::vector<Type>& types, ResultWriter& out);

}  // namespace firn::sql
