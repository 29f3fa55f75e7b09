#pragma once

#include <functional>

#include "app/config.h"

namespace firn::app {

// Registers each live table and view that the store has a pointer file of, unless the database has it. Tells of each in
// a line, and returns whether all went well.
bool Recover(const Config& config, const std::function<void(const std::string& line)>& tell);

}  // namespace firn::app
