#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The functions of SQL/JSON. Each gives nothing for text that is not JSON, and for a strict path that does not fit it.
namespace firn::sql::natives {

std::optional<bool> JsonExists(std::string_view json, std::string_view path);

// The wrapper is "none", "conditional" or "unconditional".
std::optional<std::string> JsonQuery(std::string_view json, std::string_view path, std::string_view wrapper,
                                     bool omits_quotes);

// The texts of a varchar, a bigint, a double and a boolean. The one scalar that the path finds is in its type's place.
std::vector<std::optional<std::string>> JsonValue(std::string_view json, std::string_view path);

}  // namespace firn::sql::natives
