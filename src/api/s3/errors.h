#pragma once

#include <string_view>

#include "platform/base/error.h"

namespace firn::api::s3 {

struct ErrorShape {
  int status;
  std::string_view code;
};

ErrorShape ShapeOf(Code code);

}  // namespace firn::api::s3
