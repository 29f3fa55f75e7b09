#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace firn::ingest {

// Lower-case snake_case that keeps the letters of every script: "Unit Price (€)" and "unitPrice" give unit_price.
// Empty if the name has no letter or digit.
std::string SnakeCase(std::string_view name);

// Adds the name to those taken, with _2, _3 and so on after it if need be, and returns it.
std::string TakeFreeName(const std::string& name, std::set<std::string>& taken);

// Distinct snake_case names. One that needs no change keeps its name, and one without letters is named by its place.
std::vector<std::string> ColumnNames(const std::vector<std::string>& given);

}  // namespace firn::ingest
