#pragma once

#include "iceberg/model/schema.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

namespace firn::iceberg {

Type ReadType(const Json& json);
Schema ReadSchema(const Json& json);
void WriteSchema(JsonWriter& out, const Schema& schema);

}  // namespace firn::iceberg
