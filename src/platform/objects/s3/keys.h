#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace firn::objects {

// Stores and proxies may resolve ".", ".." and empty segments, which would let a key reach outside its bucket. So those
// gain a "!", and so does a segment that already looks like the result.
std::string EscapeKey(std::string_view key);
std::string UnescapeKey(std::string_view stored);

// The same for a text whose last segment is not whole.
std::string EscapePrefix(std::string_view prefix);
std::string UnescapePrefix(std::string_view stored);

// Some stores read a backslash as a slash, and none of them lists control characters reliably.
bool IsPortableKey(std::string_view key);

}  // namespace firn::objects
