#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "iceberg/data/write/spill_file.h"

namespace firn::iceberg {

// A stable sort of any number of rows, by the bytes of their last column. What does not fit in its memory goes to disk
// as sorted runs, which are merged at the end.
class Sorter {
 public:
  using Receiver = std::function<void(const Batch&)>;

  explicit Sorter(int64_t memory_bytes);

  void Add(const Batch& batch);
  // Takes over the rows of another, which another thread may have filled. Call Spill on both first, unless their rows
  // fit in this one's memory together.
  void Absorb(Sorter other);
  // Moves the rows that are in memory to disk.
  void Spill();
  bool has_spilled() const { return !runs_.empty(); }
  // Gives all the rows, in order. Call it once.
  void Drain(const Receiver& receive);

 private:
  struct Run {
    std::shared_ptr<const SpillFile> file;
    std::vector<SpillFile::Block> blocks;
  };

  void Merge(std::span<const Run> runs, const Receiver& receive) const;
  Receiver WriterOf(Run& run);

  int64_t buffer_limit_bytes_;
  int64_t block_bytes_;
  std::vector<Batch> buffered_;
  int64_t buffered_bytes_ = 0;
  std::shared_ptr<SpillFile> spill_;
  std::vector<Run> runs_;
};

// The keys of a batch that a Sorter takes or gives.
class KeyColumn {
 public:
  explicit KeyColumn(const Batch& batch);
  std::string_view operator[](int64_t row) const {
    return {bytes_ + offsets_[row], static_cast<size_t>(offsets_[row + 1] - offsets_[row])};
  }
  // The first row from `first` on whose key fails the test, which all later ones must fail too.
  int64_t EndOf(int64_t first, const std::function<bool(std::string_view)>& test) const;

 private:
  const int32_t* offsets_;
  const char* bytes_;
  int64_t rows_;
};

}  // namespace firn::iceberg
