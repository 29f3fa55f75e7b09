#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax/refusal.h"

namespace firn::sql {

// A path of SQL/JSON, as json_exists, json_query and json_value take it: lax $.items[*].name
struct JsonPath {
  struct Step {
    enum class Kind {
      kMember,       // .key
      kAllMembers,   // .*
      kDescendants,  // ..key
      kElement,      // [index]
      kLastElement,  // [last]
      kAllElements,  // [*]
    };
    Kind kind = Kind::kMember;
    std::string key;
    size_t index = 0;
  };

  bool strict = false;
  std::vector<Step> steps;

  // Refuses filters, methods, ranges and arithmetic, at the place where the path stands in its statement.
  static JsonPath Parse(std::string_view text, Position at);
};

}  // namespace firn::sql
