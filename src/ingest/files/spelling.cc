#include "ingest/files/spelling.h"

#include <utf8proc.h>

#include <cstring>

#include "platform/base/json_writer.h"
#include "platform/base/text.h"

namespace firn::ingest {
namespace {

std::optional<char> AsciiFor(char32_t code_point) {
  if (code_point >= U'！' && code_point <= U'～') return static_cast<char>(code_point - U'！' + '!');
  switch (code_point) {
    case U'\u00A0':
    case U'\u2009':
    case U'\u202F':
      return kNoBreakSpace;
    case U'\u3000':
      return ' ';
    case U'−':
      return '-';
    case U'’':
      return '\'';
    default:
      return std::nullopt;
  }
}

bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == kNoBreakSpace; }

}  // namespace

bool IsAscii(std::string_view text) {
  uint64_t bits = 0;
  for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080'8080'8080'8080) == 0;
}

std::string_view Tidy(std::string_view text, std::string& scratch) {
  if (!IsAscii(text)) {
    scratch.clear();
    while (!text.empty()) {
      int32_t code_point = 0;
      const auto read = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code_point);
      const size_t length = read > 0 ? static_cast<size_t>(read) : 1;
      if (const std::optional<char> ascii = AsciiFor(static_cast<char32_t>(code_point))) {
        scratch += *ascii;
      } else {
        scratch += text.substr(0, length);
      }
      text.remove_prefix(length);
    }
    text = scratch;
  }
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<bool> ParseBoolean(std::string_view text, bool strict) {
  if (text == "true" || text == "false") return text == "true";
  if (text.size() > 5) return std::nullopt;
  const std::string word = AsciiLower(text);
  if (word == "true" || word == "false") return word == "true";
  if (strict) return std::nullopt;
  if (word == "yes" || word == "y" || word == "t" || word == "1") return true;
  if (word == "no" || word == "n" || word == "f" || word == "0") return false;
  return std::nullopt;
}

std::string Quoted(std::string_view text) { return JsonWriter().Value(Excerpt(text)).TakeText(); }

}  // namespace firn::ingest
