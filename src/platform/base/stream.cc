#include "platform/base/stream.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"

namespace firn {
namespace {

void CheckSize(uint64_t bytes, size_t limit_bytes) {
  if (bytes > limit_bytes) Fail(Code::kTooLarge, "the content is larger than the limit of {} bytes", limit_bytes);
}

}  // namespace

size_t TextSource::Read(std::span<char> into) {
  const size_t count = rest_.copy(into.data(), into.size());
  rest_.remove_prefix(count);
  return count;
}

void MemoryBytes::ReadAt(uint64_t offset, std::span<char> into) const {
  if (offset > size() || into.size() > size() - offset)
    Fail(Code::kCorrupt, "the content ends early, at byte {}", size());
  bytes_.copy(into.data(), into.size(), offset);
}

size_t RangeSource::Read(std::span<char> into) {
  const size_t count = std::min<uint64_t>(into.size(), end_ - offset_);
  bytes_.ReadAt(offset_, into.first(count));
  offset_ += count;
  return count;
}

size_t ReadFully(Source& source, std::span<char> into) {
  size_t filled = 0;
  while (filled < into.size()) {
    const size_t count = source.Read(into.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::string ReadAll(Source& source, size_t limit_bytes) {
  std::string text;
  std::array<char, 16 << 10> block;
  while (const size_t count = source.Read(block)) {
    CheckSize(text.size() + count, limit_bytes);
    text.append(block.data(), count);
  }
  return text;
}

std::string ReadAll(const RandomAccess& bytes, size_t limit_bytes) {
  CheckSize(bytes.size(), limit_bytes);
  std::string text(bytes.size(), '\0');
  bytes.ReadAt(0, text);
  return text;
}

}  // namespace firn
