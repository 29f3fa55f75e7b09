#pragma once

#include <string>
#include <string_view>

#include "iceberg/model/type.h"

namespace firn::catalog {

// Such as "array<struct<id:bigint>>". Hive has fewer types, so a time or a UUID is a "string".
std::string HiveTypeName(const iceberg::Type& type);

// Nested fields are numbered on from `last_id`. Fails with kInvalid.
iceberg::Type ParseHiveType(std::string_view text, int32_t& last_id);

}  // namespace firn::catalog
