#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/stream.h"

namespace firn::http {

// Adds look-ahead to a source. Large reads go past the buffer, so a streamed body is not copied twice.
class BufferedSource final : public Source {
 public:
  explicit BufferedSource(Source& source) : source_(source) {}

  size_t Read(std::span<char> into) override;

  std::string_view buffered() const { return std::string_view(buffer_).substr(start_); }
  void Consume(size_t bytes) { start_ += bytes; }
  // Appends to buffered(); false at the end of the source.
  bool Fill();

  // The next line without its LF or CRLF; nothing if the source ends first. Fails with kMalformed past the limit.
  std::optional<std::string> ReadLine(size_t limit_bytes);

 private:
  Source& source_;
  std::string buffer_;
  size_t start_ = 0;
};

}  // namespace firn::http
