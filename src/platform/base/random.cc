#include "platform/base/random.h"

#include <sys/random.h>

#include <cerrno>

#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn {
namespace {

constexpr std::string_view kUuidLayout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

}  // namespace

std::string RandomBytes(size_t count) {
  std::string bytes(count, '\0');
  for (size_t filled = 0; filled < count;) {
    const ssize_t got = getrandom(bytes.data() + filled, count - filled, 0);
    if (got < 0 && errno != EINTR) FailWithErrno("read", "random bytes");
    if (got > 0) filled += static_cast<size_t>(got);
  }
  return bytes;
}

std::string RandomText(size_t length, std::string_view alphabet) {
  const size_t unbiased_limit = 256 - (256 % alphabet.size());
  std::string text;
  while (text.size() < length) {
    for (const char byte : RandomBytes(length - text.size())) {
      const auto value = static_cast<uint8_t>(byte);
      if (value < unbiased_limit) text += alphabet[value % alphabet.size()];
    }
  }
  return text;
}

std::string NewUuid() {
  std::string bytes = RandomBytes(16);
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  return FormatUuid(bytes);
}

std::string FormatUuid(std::string_view sixteen_bytes) {
  std::string text = ToHex(sixteen_bytes);
  for (const size_t at : {8U, 13U, 18U, 23U}) text.insert(at, 1, '-');
  return text;
}

bool IsUuid(std::string_view text) {
  if (text.size() != kUuidLayout.size()) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (kUuidLayout[i] == '-' ? text[i] != '-' : std::isxdigit(static_cast<uint8_t>(text[i])) == 0) return false;
  }
  return true;
}

}  // namespace firn
