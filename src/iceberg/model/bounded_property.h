#pragma once

#include "iceberg/model/properties.h"
#include "platform/base/error.h"

namespace firn::iceberg::property {

// As Integer, and fails with kInvalid below `lowest`.
inline int64_t AtLeast(int64_t lowest, const StringMap& properties, std::string_view name, int64_t fallback) {
  const int64_t value = Integer(properties, name, fallback);
  if (value < lowest) Fail(Code::kInvalid, "the property {} must be at least {}, not {}", name, lowest, value);
  return value;
}

}  // namespace firn::iceberg::property
