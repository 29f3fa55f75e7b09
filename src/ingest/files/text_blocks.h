#pragma once

#include <functional>
#include <optional>
#include <string>

#include "ingest/files/decoder.h"
#include "ingest/files/input_file.h"

namespace firn::ingest {

inline constexpr size_t kBlockBytes = 1 << 20;
inline constexpr size_t kMaxRowBytes = 64 << 20;

constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
// LF, CRLF and CR each count once.
int64_t CountLineEnds(std::string_view text);
// The length up to and with the first line end, or the last.
size_t FirstLineLength(std::string_view text);
size_t WholeLinesLength(std::string_view text);

// Whole rows of a text file, which one thread can parse alone.
struct Block {
  std::string text;
  std::string encoding;  // Of the file.
  int64_t first_line = 1;
  bool last = false;
  double fraction_read = 0;

  int64_t LineAt(size_t offset) const { return first_line + CountLineEnds(std::string_view(text).substr(0, offset)); }
  // Fails with kMalformed and the line unless the text is UTF-8.
  void CheckEncoding() const;
};

// Where a value is. Lines are counted only for the few that are reported.
struct Place {
  const Block& block;
  size_t offset;

  int64_t Line() const { return block.LineAt(offset); }
};

class TextBlocks {
 public:
  // Gives the length of the whole rows at the start of a text.
  using Cut = std::function<size_t(std::string_view)>;

  TextBlocks(const InputFile& file, const std::string& encoding);

  // The next lines, which are not consumed.
  Block Peek();
  void SkipToLine(int64_t line);
  // Blocks are about that long, unless a row is longer. Fails with kTooLarge past kMaxRowBytes.
  std::optional<Block> Next(const Cut& cut, size_t bytes = kBlockBytes);

  const Decoder& decoder() const { return decoder_; }

 private:
  // False if the file ended first.
  bool Fill(size_t bytes);

  std::unique_ptr<Content> content_;
  Decoder decoder_;
  std::string pending_;
  int64_t line_ = 1;
};

// Smaller blocks where rows gain so many columns that the file lacks, lest a block grow hugely in memory.
size_t BlockBytesFor(size_t absent_columns);

}  // namespace firn::ingest
