#pragma once

#include <string_view>

namespace firn::fuzz {

// Parses a statement, and translates it if it is a query. Every name but that of the view v is one small table.
bool Sql(std::string_view bytes);

}  // namespace firn::fuzz
