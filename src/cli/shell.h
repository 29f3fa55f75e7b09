#pragma once

#include <string>
#include <string_view>

namespace firn::cli {

// The text as one word of a POSIX shell, quoted only if it has to be.
std::string ShellWord(std::string_view text);

}  // namespace firn::cli
