#pragma once

#include <optional>
#include <span>

#include "iceberg/data/rewrite.h"
#include "platform/base/file.h"

namespace firn::iceberg {

// Where a row came from, as one number: the index of its task, then its position.
inline constexpr int kOriginPositionBits = 40;
inline constexpr size_t kMaxRewriteInputs = size_t{1} << (63 - kOriginPositionBits);
constexpr int64_t OriginOf(size_t input, int64_t position) {
  return (static_cast<int64_t>(input) << kOriginPositionBits) + position;
}

// Rows that followed each other in an input.
struct OriginRun {
  int64_t first = 0;
  int64_t count = 0;
};

// Records the origin of each row that is written. What does not fit in its memory goes to a nameless file.
class MoveLog final : public RowMoves {
 public:
  MoveLog(const std::vector<FileTask>& inputs, size_t memory_bytes);

  void BeginOutput(std::string path);
  // For the next rows of the latest output.
  void Append(std::span<const OriginRun> origins);

  void Follow(const std::string& input_path, const PositionSet& positions,
              std::map<std::string, PositionSet>& moved) const override;

 private:
  struct Move {
    int64_t from;
    int64_t to;  // Counted through all the outputs.
    int64_t count;
  };
  struct Block {
    uint64_t offset;
    size_t moves;
  };
  struct Input {
    std::vector<Move> recent;
    std::vector<Block> spilled;
  };

  void Spill();

  size_t max_recent_;
  size_t recent_count_ = 0;
  std::multimap<std::string, size_t> input_by_path_;
  std::vector<Input> inputs_;
  std::map<int64_t, std::string> output_by_first_row_;
  int64_t rows_ = 0;
  std::optional<File> spill_;
  uint64_t spill_bytes_ = 0;
};

}  // namespace firn::iceberg
