#pragma once

#include <string_view>

#include "platform/base/error.h"

namespace firn::sql {

// In a statement's text. Both count from 1, and columns in characters. Line 0 is nowhere.
struct Position {
  int line = 0;
  int column = 0;
};

// Fails with "NAME: line 1:8: reason". The name is one of Trino's, such as TYPE_MISMATCH.
[[noreturn]] void RefuseWith(std::string_view name, Position at, std::string_view reason);

template <typename... Args>
[[noreturn]] void Refuse(std::string_view name, Position at, fmt::format_string<const Args&...> format,
                         const Args&... arguments) {
  RefuseWith(name, at, fmt::vformat(format, fmt::make_format_args(arguments...)));
}

}  // namespace firn::sql
