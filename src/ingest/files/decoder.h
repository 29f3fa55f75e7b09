#pragma once

#include <memory>
#include <string>

#include "platform/base/stream.h"

namespace firn::ingest {

// Turns text into UTF-8. What is invalid in its encoding stays invalid, so that the reader can name the line.
//
// Unless it is told the encoding, it goes by the byte-order mark, or decides among UTF-8, UTF-16, Shift_JIS and
// Windows-1252 where the first byte that is not ASCII comes. If it cannot tell, it fails with kInvalid.
class Decoder {
 public:
  Decoder(Source& source, std::string encoding);

  // Adds some text, or returns false at the end.
  bool AppendTo(std::string& text);

  // Empty while all has been ASCII.
  const std::string& encoding() const { return encoding_; }
  // Whether the encoding is a judgement that the user should hear of.
  bool guessed() const { return guessed_; }

 private:
  void Refill();
  void Use(std::string encoding);

  Source& source_;
  std::string encoding_;
  bool guessed_ = false;
  bool ended_ = false;
  std::string bytes_;                // Read, but not yet decoded.
  std::shared_ptr<void> converter_;  // None for UTF-8.
};

}  // namespace firn::ingest
