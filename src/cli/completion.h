#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace firn::cli {

// A script that completes the commands and their flags in bash, zsh or fish. Fails with kInvalid for another shell.
std::string CompletionScript(std::string_view shell, const std::vector<Command>& commands);

}  // namespace firn::cli
