#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/files/text_blocks.h"

namespace firn::ingest {

struct CsvDialect {
  char delimiter = ',';
  bool quotes = true;
  bool padded = false;  // Spaces follow each delimiter, and are no part of the value.
};

struct Cell {
  std::string_view text;
  uint32_t offset = 0;  // In the block.
  bool quoted = false;
};

// The rows of a block. Arrow's parser is not used because it knows no physical lines, takes no rows of differing
// lengths, and lets a stray quote swallow the rows after it.
class CsvRows {
 public:
  CsvRows(const Block& block, CsvDialect dialect) : block_(block), dialect_(dialect) {}

  // Moves to the next row that is not blank, or returns false. Broken quoting fails with kMalformed, after which
  // reading can go on with the next line.
  bool Next();
  // Valid until the next row.
  const std::vector<Cell>& cells() const { return cells_; }
  int64_t line() const { return block_.LineAt(cells_.front().offset); }
  size_t end_offset() const { return at_; }
  // Whether only blank rows follow in the file.
  bool IsLast() const;

 private:
  void ReadRow();
  std::string_view ReadQuoted();
  [[noreturn]] void FailAt(size_t offset, std::string_view complaint);

  const Block& block_;
  const CsvDialect dialect_;
  size_t at_ = 0;
  std::vector<Cell> cells_;
  std::deque<std::string> unescaped_;
};

// The length of the whole rows at the start of the text.
size_t WholeRowsLength(std::string_view text, CsvDialect dialect);

}  // namespace firn::ingest
