#pragma once

#include "api/athena/operations.h"

namespace firn::api::athena {

void GetQueryResults(const Call& call, JsonWriter& out);

}  // namespace firn::api::athena
