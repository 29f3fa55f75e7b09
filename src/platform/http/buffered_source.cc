#include "platform/http/buffered_source.h"

#include <array>

#include "platform/base/error.h"

namespace firn::http {
namespace {

constexpr size_t kBlockBytes = 8 << 10;

}  // namespace

size_t BufferedSource::Read(std::span<char> into) {
  if (buffered().empty()) {
    if (into.size() >= kBlockBytes) return source_.Read(into);
    if (!Fill()) return 0;
  }
  const size_t count = buffered().copy(into.data(), into.size());
  Consume(count);
  return count;
}

bool BufferedSource::Fill() {
  std::array<char, kBlockBytes> block;
  const size_t count = source_.Read(block);
  buffer_.erase(0, std::exchange(start_, 0));
  buffer_.append(block.data(), count);
  return count > 0;
}

std::optional<std::string> BufferedSource::ReadLine(size_t limit_bytes) {
  while (true) {
    const size_t end = buffered().find('\n');
    if (std::min(end, buffered().size()) > limit_bytes) {
      Fail(Code::kMalformed, "a line in the body's framing is longer than {} bytes", limit_bytes);
    }
    if (end != std::string_view::npos) {
      std::string line(buffered().substr(0, end));
      Consume(end + 1);
      if (line.ends_with('\r')) line.pop_back();
      return line;
    }
    if (!Fill()) return std::nullopt;
  }
}

}  // namespace firn::http
