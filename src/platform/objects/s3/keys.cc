#include "platform/objects/s3/keys.h"

#include <algorithm>

#include "platform/base/text.h"

namespace firn::objects {
namespace {

bool NeedsMark(std::string_view segment) {
  while (segment.ends_with('!')) segment.remove_suffix(1);
  return segment.empty() || segment == "." || segment == "..";
}

std::string Convert(std::string_view text, bool escapes, bool is_whole) {
  const std::vector<std::string_view> segments = Split(text, '/');
  std::string converted;
  for (const std::string_view& segment : segments) {
    const bool is_last = &segment == &segments.back();
    converted += segment;
    if (NeedsMark(segment) && (is_whole || !is_last)) {
      if (escapes) converted += '!';
      if (!escapes && segment.ends_with('!')) converted.pop_back();
    }
    if (!is_last) converted += '/';
  }
  return converted;
}

}  // namespace

std::string EscapeKey(std::string_view key) { return Convert(key, true, true); }
std::string UnescapeKey(std::string_view stored) { return Convert(stored, false, true); }
std::string EscapePrefix(std::string_view prefix) { return Convert(prefix, true, false); }
std::string UnescapePrefix(std::string_view stored) { return Convert(stored, false, false); }

bool IsPortableKey(std::string_view key) {
  return std::ranges::none_of(key, [](char c) { return c == '\\' || static_cast<unsigned char>(c) < ' '; });
}

}  // namespace firn::objects
