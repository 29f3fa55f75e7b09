#include "platform/http/chunks.h"

#include <algorithm>

#include "platform/base/text.h"

namespace firn::http {

size_t ChunkSource::Read(std::span<char> into) {
  if (remaining_ == 0 && !finished_) BeginChunk();
  if (finished_) return 0;
  const size_t count = framed_.Read(into.first(std::min<uint64_t>(into.size(), remaining_)));
  if (count == 0) Fail(Code::kIncompleteBody, "the body ends inside a chunk");
  if (observer_.on_data) observer_.on_data({into.data(), count});
  remaining_ -= count;
  if (remaining_ == 0) {
    if (!NextLine().empty()) Fail(Code::kMalformed, "a chunk is longer than its stated size");
    EndChunk();
  }
  return count;
}

void ChunkSource::BeginChunk() {
  const std::string line = NextLine();
  const auto [size_text, extension] = SplitOnce(line, ';');
  const auto size = ParseInteger<uint64_t>(Trim(size_text), 16);
  if (!size) Fail(Code::kMalformed, "a chunk does not begin with its size in hexadecimal");
  extension_ = extension;
  remaining_ = *size;
  if (remaining_ == 0) {
    EndChunk();
    finished_ = true;
  }
}

void ChunkSource::EndChunk() {
  if (observer_.on_chunk_end) observer_.on_chunk_end(extension_);
}

std::string ChunkSource::NextLine() {
  std::optional<std::string> line = framed_.ReadLine(kMaxFramingLineBytes);
  if (!line) Fail(Code::kIncompleteBody, "the body ends before its last chunk");
  return std::move(*line);
}

}  // namespace firn::http
