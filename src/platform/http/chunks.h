#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "platform/http/buffered_source.h"
#include "platform/http/message.h"

namespace firn::http {

// Decodes chunk framing, which HTTP and aws-chunked share. It stops after the last, empty chunk: the two differ in
// how their trailers end, so those are left to the caller.
class ChunkSource final : public Source {
 public:
  // Sees each chunk, the last too. For signatures.
  struct Observer {
    std::function<void(std::string_view bytes)> on_data;
    std::function<void(std::string_view extension)> on_chunk_end;
  };

  explicit ChunkSource(BufferedSource& framed, Observer observer = {})
      : framed_(framed), observer_(std::move(observer)) {}

  size_t Read(std::span<char> into) override;

 private:
  void BeginChunk();
  void EndChunk();
  std::string NextLine();

  BufferedSource& framed_;
  Observer observer_;
  std::string extension_;
  uint64_t remaining_ = 0;
  bool finished_ = false;
};

inline constexpr size_t kMaxFramingLineBytes = 4 << 10;
inline constexpr int kMaxTrailerLines = 32;

}  // namespace firn::http
