#pragma once

#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace firn {

using StringMap = std::map<std::string, std::string, std::less<>>;

// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> Split(std::string_view text, char separator);

// The text before and after the first separator; without one, all of it comes first.
std::pair<std::string_view, std::string_view> SplitOnce(std::string_view text, char separator);

std::string Join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view Trim(std::string_view text);
std::string AsciiLower(std::string_view text);
std::string AsciiUpper(std::string_view text);
bool EqualsIgnoringCase(std::string_view a, std::string_view b);

inline bool HasOnly(std::string_view text, std::string_view allowed) {
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

// Removes the prefix if it is there, and says whether it was.
bool ConsumePrefix(std::string_view& text, std::string_view prefix);

// The length of the valid UTF-8 sequence that starts the text, or 0.
size_t Utf8SequenceLength(std::string_view text);
bool IsUtf8(std::string_view text);
size_t CountCodePoints(std::string_view text);
std::string_view FirstCodePoints(std::string_view text, size_t count);

// The start of a text of any length, for use in a message.
std::string Excerpt(std::string_view text);

// Accepts only a whole, in-range number.
template <typename T = int64_t>
std::optional<T> ParseInteger(std::string_view text, int base = 10) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace firn
