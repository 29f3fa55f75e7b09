#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// Walking templates, and the DuckDB text that Firn has printed.
namespace firn::sql {

// Removes a word, a quoted text or else one byte.
std::string_view TakeToken(std::string_view& text);

// Removes a list in brackets of any kind, and returns what stands between its commas.
std::vector<std::string_view> TakeList(std::string_view& text);

bool HasToken(std::string_view text, std::string_view token);

// Thread-safe. One that it has not given before.
uint64_t FreshNumber();

}  // namespace firn::sql
