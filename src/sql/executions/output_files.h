#pragma once

#include <functional>

#include "sql/executions/execution.h"
#include "sql/executions/result_file.h"

namespace firn::catalog {
struct Catalog;
}

// The files that a statement leaves in its output location.
namespace firn::sql {

// Fails with kInvalid unless it is s3://BUCKET, with any folder after it.
objects::ObjectPath ParseOutputLocation(const std::string& location);

// Replaces the folder in the execution's output settings by its result file, once it is clear that the caller may
// write that.
void PlanOutput(catalog::Catalog& catalog, const access::Caller& caller, Execution& execution);

// Copies the stored result there. `check` is called all along, and may end that by throwing.
void WriteOutput(catalog::Catalog& catalog, const access::Caller& caller, ResultReader rows, Execution& execution,
                 const std::function<void()>& check);

}  // namespace firn::sql
