#pragma once

#include <string>

#include "platform/base/text.h"

// The two commands that work on a data folder. Flags come by name, without dashes.
namespace firn::cli {

// `program` is how the user called Firn, for the next command that it suggests.
void RunServe(const std::string& program, const StringMap& flags);
void RunEnv(const StringMap& flags);

}  // namespace firn::cli
