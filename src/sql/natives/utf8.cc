#include "sql/natives/utf8.h"

#include <bit>
#include <cstdint>

#include "platform/base/text.h"

namespace firn::sql::natives {

char32_t CodePointOf(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  if (character.size() == 1) return lead;
  char32_t code_point = lead & (0x7FU >> character.size());
  for (const char byte : character.substr(1)) code_point = code_point << 6 | (static_cast<uint8_t>(byte) & 0x3FU);
  return code_point;
}

std::u32string CodePointsOf(std::string_view text) {
  std::u32string code_points;
  while (!text.empty()) code_points += CodePointOf(TakeFirst(text));
  return code_points;
}

void AppendCodePoint(std::string& text, char32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  int following = 3;
  if (code_point < 0x10000) following = code_point < 0x800 ? 1 : 2;
  text += static_cast<char>((0xFF80U >> following) | code_point >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80 | (code_point >> (6 * following) & 0x3F));
}

std::string RepairUtf8(std::string_view bytes, std::string_view replacement) {
  std::string text;
  while (!bytes.empty()) {
    size_t length = Utf8SequenceLength(bytes);
    text += length > 0 ? bytes.substr(0, length) : replacement;
    if (length == 0) {
      // A broken sequence runs for as long as its first byte promises.
      const auto promised = static_cast<size_t>(std::countl_one(static_cast<uint8_t>(bytes[0])));
      length = 1;
      while (promised <= 6 && length < std::min(promised, bytes.size()) && IsContinuation(bytes[length])) ++length;
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace firn::sql::natives
