#include "iceberg/data/write/sorter.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>

#include <algorithm>
#include <cstring>

#include "iceberg/data/write/batch_size.h"

namespace firn::iceberg {
namespace {

constexpr size_t kMaxRunsInMerge = 64;
// Keeps every column of a run within Arrow's 32-bit offsets.
constexpr int64_t kMaxBufferBytes = 1 << 30;
// What an array costs beside its values, which is most of a batch of a few rows.
constexpr int64_t kArrayOverheadBytes = 512;

// Holds the start of a row's key, so that most comparisons need not follow a pointer.
struct Entry {
  static constexpr size_t kHeldBytes = 16;
  uint64_t high;
  uint64_t low;
  uint32_t key_bytes;
  int32_t row;
};

std::vector<Entry> SortedEntries(const Batch& batch) {
  const KeyColumn keys(batch);
  std::vector<Entry> entries;
  entries.reserve(static_cast<size_t>(batch->num_rows()));
  for (int32_t row = 0; row < batch->num_rows(); ++row) {
    std::array<uint64_t, 2> held{};
    keys[row].copy(reinterpret_cast<char*>(held.data()), Entry::kHeldBytes);
    entries.push_back(
        {__builtin_bswap64(held[0]), __builtin_bswap64(held[1]), static_cast<uint32_t>(keys[row].size()), row});
  }
  const auto precedes = [&keys](const Entry& a, const Entry& b) {
    if (a.high != b.high) return a.high < b.high;
    if (a.low != b.low) return a.low < b.low;
    const bool same = a.key_bytes == b.key_bytes && a.key_bytes <= Entry::kHeldBytes;
    const int order = same ? 0 : keys[a.row].compare(keys[b.row]);
    return order != 0 ? order < 0 : a.row < b.row;
  };
  if (!std::ranges::is_sorted(entries, precedes)) std::ranges::sort(entries, precedes);
  return entries;
}

// Lets go of each column as soon as it is copied.
Batch Concatenate(std::vector<Batch> batches) {
  if (batches.size() == 1) return batches[0];
  const std::shared_ptr<arrow::Schema> schema = batches[0]->schema();
  std::vector<arrow::ArrayVector> pieces(static_cast<size_t>(schema->num_fields()));
  for (const Batch& batch : batches) {
    for (size_t i = 0; i < pieces.size(); ++i) pieces[i].push_back(batch->column(static_cast<int>(i)));
  }
  batches.clear();
  arrow::ArrayVector columns;
  for (arrow::ArrayVector& column : pieces) columns.push_back(Must(arrow::Concatenate(std::exchange(column, {}))));
  return arrow::RecordBatch::Make(schema, columns[0]->length(), columns);
}

// Blocks are cut by the average row, but sorting can gather the large rows in one, and a merge holds one of every run.
void PassOnInPieces(const Batch& block, int64_t block_bytes, const Sorter::Receiver& receive) {
  if (block->num_rows() == 1 || BytesOf(block) <= 2 * block_bytes) return receive(block);
  PassOnInPieces(block->Slice(0, block->num_rows() / 2), block_bytes, receive);
  PassOnInPieces(block->Slice(block->num_rows() / 2), block_bytes, receive);
}

void SortInMemory(std::vector<Batch> batches, int64_t block_bytes, const Sorter::Receiver& receive) {
  if (batches.empty()) return;
  const Batch all = Concatenate(std::move(batches));
  const std::vector<Entry> entries = SortedEntries(all);
  const auto step = static_cast<size_t>(RowsIn(block_bytes, all));
  for (size_t first = 0; first < entries.size(); first += step) {
    std::vector<int32_t> rows(std::min(step, entries.size() - first));
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = entries[first + i].row;
    const int64_t count = std::ssize(rows);
    const arrow::Int32Array indices(count, arrow::Buffer::FromVector(std::move(rows)));
    const arrow::Datum block =
        Must(arrow::compute::Take(all, indices.data(), arrow::compute::TakeOptions::NoBoundsCheck()));
    PassOnInPieces(block.record_batch(), block_bytes, receive);
  }
}

// A run in a merge.
struct Cursor {
  std::string_view LastKey() const { return KeyColumn(rows)[rows->num_rows() - 1]; }

  // Reads ahead before it runs dry, since the run that has the least in hand limits what a round takes from all.
  void Refill() {
    if (unread.empty() || (rows && rows->num_rows() > block_rows / 2)) return;
    const Batch block = file->Read(unread.front());
    unread = unread.subspan(1);
    block_rows = block->num_rows();
    rows = rows ? Concatenate({rows, block}) : block;
  }

  const SpillFile* file;
  std::span<const SpillFile::Block> unread;
  Batch rows;  // Read but not yet taken, or null.
  int64_t block_rows = 0;
};

// Takes from each run the rows that no unread one precedes. That leaves at least one with none in hand.
std::vector<Batch> TakeSettledRows(std::vector<Cursor>& cursors) {
  const Cursor& limiting = *std::ranges::min_element(cursors, {}, &Cursor::LastKey);
  const std::string limit(limiting.LastKey());
  std::vector<Batch> taken;
  for (Cursor& cursor : cursors) {
    // Equal keys of later runs wait for those that the limiting run may still have.
    const bool takes_equal = &cursor <= &limiting;
    const int64_t count =
        KeyColumn(cursor.rows).EndOf(0, [&](std::string_view key) { return takes_equal ? key <= limit : key < limit; });
    if (count == 0) continue;
    taken.push_back(cursor.rows->Slice(0, count));
    cursor.rows = count < cursor.rows->num_rows() ? cursor.rows->Slice(count) : nullptr;
  }
  return taken;
}

}  // namespace

KeyColumn::KeyColumn(const Batch& batch) : rows_(batch->num_rows()) {
  const arrow::ArrayData& keys = *batch->column_data().back();
  offsets_ = keys.GetValues<int32_t>(1);
  bytes_ = keys.GetValues<char>(2, 0);
}

int64_t KeyColumn::EndOf(int64_t first, const std::function<bool(std::string_view)>& test) const {
  const auto passes = [&](const int32_t& offset) { return test((*this)[&offset - offsets_]); };
  return std::partition_point(offsets_ + first, offsets_ + rows_, passes) - offsets_;
}

// Sorting copies what it sorts, so the buffer gets half of the memory. A merge holds under two blocks of each run.
Sorter::Sorter(int64_t memory_bytes)
    : buffer_limit_bytes_(std::min(memory_bytes / 2, kMaxBufferBytes)),
      block_bytes_(buffer_limit_bytes_ / 2 / int64_t{kMaxRunsInMerge}) {}

void Sorter::Add(const Batch& batch) {
  const int64_t step = std::min(RowsIn(buffer_limit_bytes_ / 4, batch), (buffer_limit_bytes_ / 128) + 1);
  for (int64_t first = 0; first < batch->num_rows(); first += step) {
    Batch piece = batch->Slice(first, step);
    const int64_t bytes =
        BytesOf(piece) + (piece->num_rows() * int64_t{sizeof(Entry)}) + (piece->num_columns() * kArrayOverheadBytes);
    if (buffered_bytes_ + bytes > buffer_limit_bytes_) Spill();
    buffered_.push_back(std::move(piece));
    buffered_bytes_ += bytes;
  }
}

void Sorter::Absorb(Sorter other) {
  std::ranges::move(other.runs_, std::back_inserter(runs_));
  std::ranges::move(other.buffered_, std::back_inserter(buffered_));
  buffered_bytes_ += other.buffered_bytes_;
}

void Sorter::Drain(const Receiver& receive) {
  if (runs_.empty()) return SortInMemory(std::exchange(buffered_, {}), block_bytes_, receive);
  Spill();
  while (runs_.size() > kMaxRunsInMerge) {
    const std::vector<Run> shorter = std::exchange(runs_, {});
    for (std::span<const Run> rest = shorter; !rest.empty();) {
      const size_t count = std::min(rest.size(), kMaxRunsInMerge);
      Merge(rest.first(count), WriterOf(runs_.emplace_back()));
      rest = rest.subspan(count);
    }
  }
  Merge(runs_, receive);
}

void Sorter::Spill() {
  if (buffered_.empty()) return;
  SortInMemory(std::exchange(buffered_, {}), block_bytes_, WriterOf(runs_.emplace_back()));
  buffered_bytes_ = 0;
}

Sorter::Receiver Sorter::WriterOf(Run& run) {
  return [this, &run](const Batch& block) {
    if (!spill_) spill_ = std::make_shared<SpillFile>(block->schema());
    run.file = spill_;
    run.blocks.push_back(spill_->Write(block));
  };
}

void Sorter::Merge(std::span<const Run> runs, const Receiver& receive) const {
  std::vector<Cursor> cursors;
  for (const Run& run : runs) cursors.push_back({run.file.get(), run.blocks});
  while (true) {
    std::erase_if(cursors, [](const Cursor& cursor) { return !cursor.rows && cursor.unread.empty(); });
    if (cursors.empty()) return;
    for (Cursor& cursor : cursors) cursor.Refill();
    SortInMemory(TakeSettledRows(cursors), block_bytes_, receive);
  }
}

}  // namespace firn::iceberg
