#pragma once

#include <functional>

#include "platform/base/error.h"

namespace firn::catalog {

// False if the work found no table or view. For one that an operation met on its way, and that a rival may drop or
// replace: "does not exist" would seem to be about what the caller named.
inline bool UnlessGone(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.code() != Code::kNoSuchTable && error.code() != Code::kNoSuchView) throw;
    return false;
  }
}

}  // namespace firn::catalog
