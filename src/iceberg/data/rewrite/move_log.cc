#include "iceberg/data/rewrite/move_log.h"

#include "iceberg/data/write/spill_file.h"

namespace firn::iceberg {

// A vector may take twice what it holds.
MoveLog::MoveLog(const std::vector<FileTask>& inputs, size_t memory_bytes)
    : max_recent_(memory_bytes / (2 * sizeof(Move))), inputs_(inputs.size()) {
  for (size_t index = 0; index < inputs.size(); ++index) input_by_path_.emplace(inputs[index].data.file.path, index);
}

void MoveLog::BeginOutput(std::string path) { output_by_first_row_[rows_] = std::move(path); }

void MoveLog::Append(std::span<const OriginRun> origins) {
  for (const OriginRun& run : origins) {
    const auto input = static_cast<size_t>(run.first >> kOriginPositionBits);
    inputs_.at(input).recent.push_back({run.first - OriginOf(input, 0), rows_, run.count});
    rows_ += run.count;
    if (++recent_count_ > max_recent_) Spill();
  }
}

void MoveLog::Spill() {
  if (!spill_) spill_ = OpenNamelessFile();
  for (Input& input : inputs_) {
    if (input.recent.empty()) continue;
    const std::vector<Move> moves = std::exchange(input.recent, {});
    const std::string_view bytes(reinterpret_cast<const char*>(moves.data()), moves.size() * sizeof(Move));
    spill_->Write(bytes);
    input.spilled.push_back({spill_bytes_, moves.size()});
    spill_bytes_ += bytes.size();
  }
  recent_count_ = 0;
}

void MoveLog::Follow(const std::string& input_path, const PositionSet& positions,
                     std::map<std::string, PositionSet>& moved) const {
  const auto follow = [&](const std::vector<Move>& moves) {
    for (const Move& move : moves) {
      if (move.count == 1 && !positions.Contains(move.from)) continue;
      const auto& [first_row, path] = *std::prev(output_by_first_row_.upper_bound(move.to));
      for (const int64_t position : positions.Between(move.from, move.from + move.count)) {
        moved[path].Add(move.to - first_row + (position - move.from));
      }
    }
  };
  // A careless client can add one file twice, and then a delete applies to both copies.
  for (auto [found, end] = input_by_path_.equal_range(input_path); found != end; ++found) {
    const Input& input = inputs_[found->second];
    for (const Block& block : input.spilled) {
      std::vector<Move> moves(block.moves);
      spill_.value().ReadAt(block.offset, {reinterpret_cast<char*>(moves.data()), moves.size() * sizeof(Move)});
      follow(moves);
    }
    follow(input.recent);
  }
}

}  // namespace firn::iceberg
