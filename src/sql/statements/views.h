#pragma once

#include "sql/statements/context.h"

// Views are Iceberg views in Trino's dialect.
namespace firn::sql::statements {

// Refuses one that has no text in that dialect.
Relation LoadView(const Context& context, const Name& name);

}  // namespace firn::sql::statements
