#pragma once

#include <string_view>

#include "platform/base/error.h"

namespace firn::iceberg {

// Runs `read`, and puts the location before any kCorrupt that it fails with. Storage errors name it already.
template <typename Read>
auto NamingDamage(std::string_view location, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.code() != Code::kCorrupt) throw;
    throw error.Within(location);
  }
}

}  // namespace firn::iceberg
