#include "iceberg/data/write/bounds.h"

#include "platform/base/text.h"

namespace firn::iceberg {
namespace {

bool IsContinuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// The UTF-8 of the code point after the given one, or nothing after the last.
std::optional<std::string> NextCodePoint(std::string sequence) {
  if (sequence == "\x7F") return "\u0080";
  if (sequence == "\u07FF") return "\u0800";
  if (sequence == "\uD7FF") return "\uE000";  // Surrogates lie between.
  if (sequence == "\uFFFF") return "\U00010000";
  if (sequence == "\U0010FFFF") return std::nullopt;
  size_t last = sequence.size() - 1;
  while (sequence[last] == '\xBF') sequence[last--] = '\x80';
  ++sequence[last];
  return sequence;
}

std::optional<std::string> TextAbove(std::string_view prefix) {
  if (!IsUtf8(prefix)) return std::nullopt;
  while (!prefix.empty()) {
    size_t start = prefix.size() - 1;
    while (IsContinuation(prefix[start])) --start;
    const std::optional<std::string> next = NextCodePoint(std::string(prefix.substr(start)));
    prefix = prefix.substr(0, start);
    if (next) return std::string(prefix) + *next;
  }
  return std::nullopt;
}

std::optional<std::string> BytesAbove(std::string prefix) {
  while (prefix.ends_with('\xFF')) prefix.pop_back();
  if (prefix.empty()) return std::nullopt;
  prefix.back() = static_cast<char>(static_cast<uint8_t>(prefix.back()) + 1);
  return prefix;
}

}  // namespace

std::string LowerBound(const Value& least, const Type& type, size_t length) {
  std::string bytes = ToBytes(least, type);
  if (type.kind == TypeKind::kString) bytes.resize(FirstCodePoints(bytes, length).size());
  if (type.kind == TypeKind::kBinary && bytes.size() > length) bytes.resize(length);
  return bytes;
}

std::optional<std::string> UpperBound(const Value& greatest, const Type& type, size_t length) {
  std::string prefix = LowerBound(greatest, type, length);
  if (prefix == ToBytes(greatest, type)) return prefix;
  return type.kind == TypeKind::kString ? TextAbove(prefix) : BytesAbove(std::move(prefix));
}

}  // namespace firn::iceberg
