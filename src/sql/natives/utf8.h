#pragma once

#include <algorithm>
#include <string>
#include <string_view>

// Walking text that is known to be valid UTF-8, as every VARCHAR is.
namespace firn::sql::natives {

inline bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; });
}

inline bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool IsLetter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
inline bool IsContinuation(char byte) { return (byte & 0xC0) == 0x80; }

// Each removes one character from a text that is not empty.
inline std::string_view TakeFirst(std::string_view& text) {
  size_t length = 1;
  while (length < text.size() && IsContinuation(text[length])) ++length;
  const std::string_view first = text.substr(0, length);
  text.remove_prefix(length);
  return first;
}

inline std::string_view TakeLast(std::string_view& text) {
  size_t start = text.size() - 1;
  while (start > 0 && IsContinuation(text[start])) --start;
  const std::string_view last = text.substr(start);
  text = text.substr(0, start);
  return last;
}

char32_t CodePointOf(std::string_view character);
std::u32string CodePointsOf(std::string_view text);
void AppendCodePoint(std::string& text, char32_t code_point);

// Replaces each sequence that is not UTF-8.
std::string RepairUtf8(std::string_view bytes, std::string_view replacement = "\uFFFD");

}  // namespace firn::sql::natives
