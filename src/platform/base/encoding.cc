#include "platform/base/encoding.h"

#include <openssl/evp.h>

#include <cctype>

#include "platform/base/text.h"

namespace firn {
namespace {

constexpr std::string_view kLowerDigits = "0123456789abcdef";
constexpr std::string_view kUpperDigits = "0123456789ABCDEF";

void AppendHex(std::string& text, char byte, std::string_view digits) {
  text += digits[static_cast<uint8_t>(byte) >> 4];
  text += digits[static_cast<uint8_t>(byte) & 0xF];
}

// Appends the byte that the first two characters spell.
bool AppendByte(std::string& bytes, std::string_view text) {
  const auto byte = text.size() >= 2 ? ParseInteger<uint8_t>(text.substr(0, 2), 16) : std::nullopt;
  if (byte) bytes += static_cast<char>(*byte);
  return byte.has_value();
}

}  // namespace

std::string ToHex(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size() * 2);
  for (const char byte : bytes) AppendHex(text, byte, kLowerDigits);
  return text;
}

std::optional<std::string> FromHex(std::string_view text) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(2)) {
    if (!AppendByte(bytes, text)) return std::nullopt;
  }
  return bytes;
}

std::string ToBase64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<uint8_t*>(text.data()), reinterpret_cast<const uint8_t*>(bytes.data()),
                  static_cast<int>(bytes.size()));
  return text;
}

std::optional<std::string> FromBase64(std::string_view text) {
  const size_t padding = static_cast<size_t>(text.ends_with('=')) + static_cast<size_t>(text.ends_with("=="));
  if (text.size() % 4 != 0 || text.substr(0, text.size() - padding).find('=') != std::string_view::npos) {
    return std::nullopt;
  }
  std::string bytes(text.size() / 4 * 3, '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<uint8_t*>(bytes.data()),
                                   reinterpret_cast<const uint8_t*>(text.data()), static_cast<int>(text.size()));
  if (size != static_cast<int>(bytes.size())) return std::nullopt;
  return bytes.substr(0, bytes.size() - padding);
}

std::string PercentEncode(std::string_view bytes, std::string_view keep) {
  std::string text;
  text.reserve(bytes.size());
  for (const char c : bytes) {
    const bool unreserved = std::isalnum(static_cast<uint8_t>(c)) != 0 || c == '-' || c == '_' || c == '.' || c == '~';
    if (unreserved || keep.find(c) != std::string_view::npos) {
      text += c;
    } else {
      text += '%';
      AppendHex(text, c, kUpperDigits);
    }
  }
  return text;
}

std::optional<std::string> PercentDecode(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      bytes += text[i];
    } else if (AppendByte(bytes, text.substr(i + 1))) {
      i += 2;
    } else {
      return std::nullopt;
    }
  }
  return bytes;
}

}  // namespace firn
