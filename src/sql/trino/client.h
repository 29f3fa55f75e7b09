#pragma once

#include "sql/trino/delegation.h"

namespace firn {
class Json;
}

namespace firn::sql::trino {

// Runs the statement on Trino, and visits each row of a query as the array that Trino sends. It fails as sql::Run does.
Report Execute(const Binding& binding, const Delegation& delegated, const Session& session,
               const std::function<void(const Json& row)>& visit);

}  // namespace firn::sql::trino
