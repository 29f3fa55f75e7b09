#include "iceberg/data/rewrite/outputs.h"

#include "iceberg/data/rewrite/merged_metrics.h"

namespace firn::iceberg {
namespace {

// As shares of the target size.
constexpr double kFullEnough = 0.75;
constexpr double kSmallestTail = 0.25;

}  // namespace

Outputs::Outputs(const RewriteContext& context)
    : context_(context),
      names_(context.io, context.table),
      moves_(std::make_unique<MoveLog>(context.tasks, context.options.memory_bytes / 16)) {}

void Outputs::Expect(int64_t rows) {
  EndFile();
  rows_expected_ = rows;
  rows_done_ = 0;
  bytes_done_ = 0;
}

bool Outputs::BelongsInOpenFile(const Piece& piece) const {
  const SpecId spec = context_.table.default_spec_id;
  if (PartitionKey(spec, piece.description.partition) != PartitionKey(spec, parts_[0].partition)) return false;
  const auto share = [&](int64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(context_.options.target_file_bytes);
  };
  const double open = share(file_.value().size_bytes());
  const double next = share(piece.description.size_bytes);
  if (open < kFullEnough || open + (next / 2) <= 1) return true;

  const int64_t rows_after = std::max<int64_t>(rows_expected_ - rows_done_ - piece.rows_done, 0);
  const double after =
      share(bytes_done_) * static_cast<double>(rows_after) / static_cast<double>(std::max<int64_t>(rows_done_, 1));
  return next + after < kSmallestTail && open < 1 + kSmallestTail;
}

void Outputs::Append(Piece piece) {
  if (file_ && !BelongsInOpenFile(piece)) EndFile();
  if (!file_) {
    location_ = names_.Name(context_.table.default_spec_id, piece.description.partition, ".parquet");
    output_ = context_.io.Create(location_);
    file_.emplace(context_.empty_footer, *output_);
    moves_->BeginOutput(location_);
  }
  file_->Append(std::move(piece.encoded));
  moves_->Append(piece.origins);
  rows_done_ += piece.rows_done;
  bytes_done_ += piece.description.size_bytes;
  parts_.push_back(std::move(piece.description));
}

void Outputs::EndFile() {
  if (!file_) return;
  DataFile file = file_->Finish();
  file_.reset();
  names_.Close(std::move(output_), file.size_bytes);
  file.path = location_;
  file.spec_id = context_.table.default_spec_id;
  file.partition = parts_[0].partition;
  file.metrics = MergeMetrics(parts_, context_.layout.stored.schema(), context_.layout.modes);
  if (context_.options.order == RowOrder::kSorted) file.sort_order_id = context_.table.default_sort_order_id;
  written_.push_back(std::move(file));
  parts_.clear();
}

Rewritten Outputs::Finish() {
  EndFile();
  names_.Keep();
  return {.files = std::move(written_), .moves = std::move(moves_)};
}

}  // namespace firn::iceberg
