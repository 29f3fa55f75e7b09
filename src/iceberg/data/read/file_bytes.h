#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <string>

#include "platform/base/stream.h"

namespace firn::iceberg {

// A file that may be far away, for a library that reads it in small pieces. A small file is fetched whole.
class FileBytes final : public RandomAccess {
 public:
  // With `in_blocks`, small reads of a large file are served from a few large ones.
  FileBytes(std::shared_ptr<const RandomAccess> file, bool in_blocks);

  uint64_t size() const override { return file_->size(); }
  void ReadAt(uint64_t offset, std::span<char> into) const override;

  // Throws what a failed read threw, if one did. Libraries report that as they do a damaged file, which this is not.
  void RethrowFailure() const;

 private:
  struct Block {
    uint64_t offset = 0;
    std::string bytes;
  };

  void ReadFromBlocks(uint64_t offset, std::span<char> into) const;
  const Block& BlockAt(uint64_t offset) const;

  std::shared_ptr<const RandomAccess> file_;
  bool in_blocks_;
  mutable std::mutex mutex_;
  mutable std::deque<Block> blocks_;  // The last used comes last.
  mutable std::exception_ptr failure_;
};

}  // namespace firn::iceberg
