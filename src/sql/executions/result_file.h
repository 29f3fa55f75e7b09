#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/base/file.h"

// A result on disk, as rows of text. It is never synced. Each block has a checksum instead, so that after a power cut
// a result may be lost but is never wrong.
namespace firn::sql {

using Cell = std::optional<std::string_view>;

class ResultWriter {
 public:
  // The file comes with the first block.
  ResultWriter(const File& folder, std::string name, int64_t limit_bytes)
      : folder_(folder), name_(std::move(name)), limit_bytes_(limit_bytes) {}

  void Add(Cell cell);
  // Fails past the limit.
  void EndRow();
  // Returns the file's size.
  int64_t Finish();

 private:
  void WriteBlock();

  const File& folder_;
  std::string name_;
  int64_t limit_bytes_;
  std::optional<File> file_;
  std::string block_;
  int64_t bytes_ = 0;
};

class ResultReader {
 public:
  // Of a row.
  struct Place {
    uint64_t block = 0;   // Its offset in the file.
    uint64_t within = 0;  // The row's offset in the block.
  };

  // This and Next fail with kCorrupt if the file is not as it was written.
  ResultReader(std::shared_ptr<const RandomAccess> file, int64_t bytes, size_t columns, Place start);

  bool AtEnd() const { return place_.block >= bytes_; }
  // Valid until the next call.
  const std::vector<Cell>& Next();
  // Of the next row.
  Place place() const { return place_; }

 private:
  void ReadBlock();

  std::shared_ptr<const RandomAccess> file_;
  uint64_t bytes_;
  Place place_;
  std::string block_;
  std::optional<uint64_t> loaded_;
  std::vector<Cell> row_;
};

}  // namespace firn::sql
