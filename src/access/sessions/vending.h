#pragma once

#include <chrono>
#include <string>

#include "access/sessions/keyring.h"

namespace firn::access {

// A key that stands for the caller, but only towards the objects in one warehouse. It holds no rights of its own, and
// ends no later than the caller's session.
Key Vend(const Keyring& keyring, const Caller& caller, const std::string& warehouse, Instant now,
         std::chrono::seconds lifetime);

}  // namespace firn::access
