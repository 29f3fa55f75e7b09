#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include "platform/base/error.h"

// Arrow's failures as Firn's.
namespace firn::iceberg {

inline void Must(const arrow::Status& status, Code code = Code::kInternal) {
  if (!status.ok()) Fail(code, "{}", status.message());
}

template <typename T>
T Must(arrow::Result<T> result, Code code = Code::kInternal) {
  Must(result.status(), code);
  return std::move(result).ValueUnsafe();
}

}  // namespace firn::iceberg
