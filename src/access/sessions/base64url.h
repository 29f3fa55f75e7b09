#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "platform/base/encoding.h"

// Base64 as JSON Web Tokens have it: unpadded, and safe in URLs and forms.
namespace firn::access {

inline std::string ToBase64Url(std::string_view bytes) {
  std::string text = ToBase64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

inline std::optional<std::string> FromBase64Url(std::string_view text) {
  std::string usual(text);
  std::ranges::replace(usual, '-', '+');
  std::ranges::replace(usual, '_', '/');
  usual.append((4 - usual.size() % 4) % 4, '=');
  return FromBase64(usual);
}

}  // namespace firn::access
