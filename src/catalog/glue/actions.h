#pragma once

#include <string>
#include <string_view>

#include "catalog/context.h"
#include "catalog/names.h"

namespace firn::catalog {

inline bool IsGlueAction(std::string_view action) { return action.starts_with("glue:"); }

// As at AWS, it must be allowed on the catalog, and on the database and the table where the name has them.
void CheckGlueAction(const Context& context, const access::Caller& caller, std::string_view action,
                     const TableName& name);

// Checks what an action of S3 Tables stands for in the default catalog, and fails with kInvalid if it has no meaning
// there. The warehouse is empty unless the table exists.
void CheckInDefaultCatalog(const Context& context, const access::Caller& caller, std::string_view action,
                           const TableName& name, const std::string& warehouse);

}  // namespace firn::catalog
