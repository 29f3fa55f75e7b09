#pragma once

#include <map>
#include <string>
#include <string_view>

namespace firn::sql::natives {

struct IcuPattern {
  std::string text;
  std::map<std::string, int, std::less<>> groups;  // The number of each that has a name.
};

// Rewrites one of Trino's patterns so that ICU matches the same. Fails with NOT_SUPPORTED where it would not.
IcuPattern TranslatePattern(std::string_view pattern);

}  // namespace firn::sql::natives
