#pragma once

#include <string>
#include <string_view>

namespace firn {

bool LooksGzipped(std::string_view bytes);
std::string Gzip(std::string_view bytes);

// Fails with kMalformed, or with kTooLarge once the result passes the limit.
std::string Gunzip(std::string_view bytes, size_t limit_bytes);

}  // namespace firn
