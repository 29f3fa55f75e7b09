#pragma once

#include "iceberg/model/value.h"
#include "platform/base/json.h"

// Single values in the specification's JSON form, as column defaults have them.
namespace firn::iceberg {

// Fails with kInvalid unless the JSON is null or exactly a value of that primitive type.
Value ReadSingleValue(const Json& value, const Type& type);

// The same check for any type. An engine that cannot read a column's default cannot load the table at all.
void CheckSingleValue(const Json& value, const Type& type);

}  // namespace firn::iceberg
