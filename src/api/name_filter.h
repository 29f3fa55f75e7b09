#pragma once

#include <functional>
#include <string>

namespace firn::api {

// Reads the Expression of a request for a list: a regular expression for the whole name, in any letter case. As in
// Hive, a * that follows no ., ) or ] stands for any text. An empty one matches all. It and the result, which is for
// one thread, fail with kInvalid if the expression is malformed or takes too long.
std::function<bool(const std::string& name)> NameFilter(const std::string& expression);

}  // namespace firn::api
