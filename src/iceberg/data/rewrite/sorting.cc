#include <arrow/array/array_base.h>

#include <atomic>

#include "iceberg/data/rewrite/inputs.h"
#include "iceberg/data/rewrite/piece_encoder.h"
#include "iceberg/data/rewrite/relay.h"
#include "iceberg/data/rewrite/strategies.h"
#include "iceberg/data/rewrite/z_order.h"
#include "iceberg/data/write/batch_size.h"
#include "iceberg/data/write/sorter.h"
#include "platform/base/heap.h"
#include "platform/base/parallel.h"

// A third of the memory is for sorting. The rest is first for reading, then for encoding, and for what the allocators
// have yet to return.
namespace firn::iceberg {
namespace {

constexpr size_t kMemoryForLane = 64 << 20;
constexpr int64_t kUsualCompression = 4;

// Keys that compare as the rows are to be written. Each starts with its partition's prefix.
class Ordering {
 public:
  explicit Ordering(const RewriteContext& context)
      : keys_(context.table.DefaultSpec(), LinearOrder(context), context.layout.stored) {
    if (context.options.order == RowOrder::kZOrder && !keys_.sorts()) curve_.emplace(context);
  }

  const RowKeys& partitions() const { return keys_; }

  Batch WithKeys(const Batch& batch) const {
    const std::shared_ptr<arrow::Array> keys = keys_.KeysOf(batch);
    return Must(batch->AddColumn(batch->num_columns(), "key", curve_ ? curve_->Extend(*keys, batch) : keys));
  }

 private:
  // A curve through one field is that field's order.
  static std::vector<SortField> LinearOrder(const RewriteContext& context) {
    const std::vector<SortField>& fields = context.table.DefaultSortOrder().fields;
    const RowOrder order = context.options.order;
    if (order == RowOrder::kSorted || (order == RowOrder::kZOrder && fields.size() == 1)) return fields;
    return {};
  }

  RowKeys keys_;
  std::optional<ZOrder> curve_;
};

// Gathers sorted rows into pieces, and has other threads encode them.
class PieceCutter {
 public:
  PieceCutter(const RewriteContext& context, const RowKeys& partitions, Outputs& outputs)
      : context_(context),
        partitions_(partitions),
        outputs_(outputs),
        limit_bytes_(std::min(context.piece_bytes * kUsualCompression,
                              context.memory_bytes / (6 * static_cast<int64_t>(context.encoders + 1)))),
        relay_(context.encoders) {}

  void Add(const Batch& keyed) {
    const KeyColumn key_of(keyed);
    const Batch rows = Must(keyed->RemoveColumn(keyed->num_columns() - 1));
    const int64_t step = RowsIn(limit_bytes_ / 4, rows);
    for (int64_t first = 0; first < rows->num_rows();) {
      if (!key_of[first].starts_with(prefix_) || rows_ >= context_.piece_rows || bytes_ >= limit_bytes_) Cut();
      if (gathered_.empty()) {
        partition_ = partitions_.PartitionOf(rows, first);
        prefix_ = RowKeys::PrefixOf(partition_);
      }
      const int64_t end = key_of.EndOf(first, [&](std::string_view key) { return key.starts_with(prefix_); });
      gathered_.push_back(rows->Slice(first, std::min(end - first, step)));
      first += gathered_.back()->num_rows();
      rows_ += gathered_.back()->num_rows();
      bytes_ += BytesOf(gathered_.back());
    }
    context_.Report(0);
  }

  void Finish() {
    Cut();
    relay_.Finish();
  }

 private:
  void Cut() {
    if (gathered_.empty()) return;
    relay_.Start([this, batches = std::exchange(gathered_, {}), partition = partition_, rows = rows_,
                  is_large = bytes_ >= limit_bytes_ / 2](const Relay::AwaitTurn& await_turn) mutable {
      PieceEncoder encoder(context_, partition, rows, [&](Piece piece) {
        await_turn();
        outputs_.Append(std::move(piece));
      });
      for (Batch& batch : batches) encoder.Write(std::exchange(batch, nullptr));
      encoder.Finish();
      if (is_large) ReturnFreeMemory();
    });
    rows_ = 0;
    bytes_ = 0;
  }

  const RewriteContext& context_;
  const RowKeys& partitions_;
  Outputs& outputs_;
  int64_t limit_bytes_;
  Partition partition_;
  std::string prefix_;
  std::vector<Batch> gathered_;
  int64_t rows_ = 0;
  int64_t bytes_ = 0;
  Relay relay_;
};

// Each lane is a thread that reads into a sorter of its own. Gives the number of rows.
int64_t Fill(const RewriteContext& context, SliceReader& reader, const Ordering& ordering, Sorter& all) {
  const size_t count = std::clamp<size_t>(context.options.memory_bytes / kMemoryForLane, 1, CoreCount());
  std::vector<Sorter> lanes(count, Sorter(context.memory_bytes / 3 / static_cast<int64_t>(count)));
  std::atomic<size_t> next = 0;
  std::atomic<int64_t> rows = 0;
  ParallelFor(count, [&](size_t lane) {
    try {
      for (size_t index = next++; index < reader.slices().size(); index = next++) {
        reader.Read(index, [&](const Batch& batch) {
          lanes[lane].Add(ordering.WithKeys(batch));
          rows += batch->num_rows();
        });
      }
    } catch (...) {
      next = reader.slices().size();
      throw;
    }
  });
  if (std::ranges::any_of(lanes, &Sorter::has_spilled)) ParallelFor(count, [&](size_t lane) { lanes[lane].Spill(); });
  for (Sorter& lane : lanes) all.Absorb(std::move(lane));
  return rows;
}

}  // namespace

void SortInputs(const RewriteContext& context, std::span<const size_t> inputs, Outputs& outputs) {
  const Ordering ordering(context);
  SliceReader reader(context, SlicesOf(context, inputs));
  Sorter sorter(context.memory_bytes / 3);
  outputs.Expect(Fill(context, reader, ordering, sorter));
  PieceCutter cutter(context, ordering.partitions(), outputs);
  sorter.Drain([&](const Batch& keyed) { cutter.Add(keyed); });
  cutter.Finish();
}

}  // namespace firn::iceberg
