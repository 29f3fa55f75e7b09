#include <algorithm>
#include <cmath>

#include "iceberg/data/rewrite/copying.h"
#include "iceberg/data/rewrite/inputs.h"
#include "iceberg/data/rewrite/piece_encoder.h"
#include "iceberg/data/rewrite/relay.h"
#include "iceberg/data/rewrite/strategies.h"
#include "platform/base/parallel.h"

namespace firn::iceberg {
namespace {

// To keep cores busy, pieces shrink down to this share of their size.
constexpr double kSmallestPiece = 0.25;

// How much of a piece to give each job, so that all get the same and no core is left idle at the end.
double ShareOfJob(const std::vector<Slice>& slices) {
  double pieces = 0;
  for (const Slice& slice : slices) pieces += slice.pieces;
  const auto cores = static_cast<double>(CoreCount());
  const double jobs = std::min(std::ceil(pieces / cores) * cores, std::floor(pieces / kSmallestPiece));
  return pieces / std::max(jobs, 1.0);
}

void Encode(const RewriteContext& context, std::span<const size_t> inputs, const Partition& partition,
            Outputs& outputs) {
  SliceReader reader(context, SlicesOf(context, inputs));
  const std::vector<Slice>& slices = reader.slices();
  const double share = ShareOfJob(slices);
  Relay relay(context.encoders);
  double surplus = 0;
  for (size_t first = 0, end = 0; first < slices.size(); first = end) {
    int64_t rows = 0;
    for (; end < slices.size() && (end == first || surplus + (slices[end].pieces / 2) <= share); ++end) {
      surplus += slices[end].pieces;
      rows += slices[end].rows;
    }
    surplus = std::min(surplus - share, share / 2);
    relay.Start([&, first, end, rows](const Relay::AwaitTurn& await_turn) {
      PieceEncoder encoder(context, partition, rows, [&](Piece piece) {
        await_turn();
        outputs.Append(std::move(piece));
      });
      for (size_t index = first; index < end; ++index) {
        reader.Read(index, [&](const Batch& batch) { encoder.Write(batch); });
      }
      encoder.Finish();
    });
  }
  relay.Finish();
}

}  // namespace

int64_t PackInputs(const RewriteContext& context, std::span<const size_t> inputs, const Partition& partition,
                   Outputs& outputs) {
  int64_t rows = 0;
  for (const Slice& slice : SlicesOf(context, inputs)) rows += slice.rows;
  outputs.Expect(rows);

  int64_t groups_copied = 0;
  std::vector<size_t> others;
  for (const size_t input : inputs) {
    std::optional<Piece> piece = AsCopiedPiece(context, input);
    if (!piece) {
      others.push_back(input);
      continue;
    }
    groups_copied += std::ssize(piece->encoded.groups);
    piece->description.partition = partition;
    outputs.Append(std::move(*piece));
    context.Report(context.tasks[input].data.file.record_count);
  }
  Encode(context, others, partition, outputs);
  return groups_copied;
}

}  // namespace firn::iceberg
