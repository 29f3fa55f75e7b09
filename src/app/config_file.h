#pragma once

#include <string>

#include "platform/base/text.h"

namespace firn::app {

// A TOML file's values as a flag would spell them: lists get commas, and "_" or a [section]'s dot becomes "-".
// Fails with kInvalid, naming the line.
StringMap ReadConfigFile(const std::string& path);

}  // namespace firn::app
