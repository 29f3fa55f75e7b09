#pragma once

#include "iceberg/model/type.h"
#include "platform/base/json.h"

namespace firn::iceberg {

// Fails with kInvalid unless the value has the specification's JSON form for that type. An engine that cannot read a
// column's default cannot load the table at all.
void CheckSingleValue(const Json& value, const Type& type);

}  // namespace firn::iceberg
