#include "iceberg/data/rewrite/inputs.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cmath>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/rewrite/move_log.h"

namespace firn::iceberg {
namespace {

constexpr double kMaxSlicesOfInput = 256;

Schema WithPositions(Schema schema) {
  schema.fields.push_back({kPositionColumn, "_pos", {TypeKind::kLong}});
  return schema;
}

std::vector<FileTask> TasksOf(const RewriteContext& context, const std::vector<Slice>& slices) {
  std::vector<FileTask> tasks;
  tasks.reserve(slices.size());
  for (const Slice& slice : slices) tasks.push_back(context.tasks[slice.input]);
  return tasks;
}

std::shared_ptr<arrow::Array> OriginsOf(size_t input, const arrow::ArrayData& positions) {
  const auto* first = positions.GetValues<int64_t>(1);
  std::vector<int64_t> origins(first, first + positions.length);
  FIRN_CHECK(origins.back() < OriginOf(1, 0));
  for (int64_t& origin : origins) origin = OriginOf(input, origin);
  return std::make_shared<arrow::Int64Array>(positions.length, arrow::Buffer::FromVector(std::move(origins)));
}

}  // namespace

std::vector<Slice> SlicesOf(const RewriteContext& context, std::span<const size_t> inputs) {
  std::vector<Slice> slices;
  for (const size_t input : inputs) {
    const DataFile& file = context.tasks[input].data.file;
    const int64_t rows = std::clamp<int64_t>(file.record_count, 0, OriginOf(1, 0));
    const double pieces = std::max(static_cast<double>(rows) / static_cast<double>(context.piece_rows),
                                   static_cast<double>(file.size_bytes) / static_cast<double>(context.piece_bytes));
    double most = file.format == FileFormat::kParquet ? kMaxSlicesOfInput : 1;
    if (!file.split_offsets.empty()) most = std::min(most, static_cast<double>(file.split_offsets.size()));
    const auto count = static_cast<int64_t>(std::clamp(std::ceil(pieces), 1.0, most));
    for (int64_t part = 0; part < count; ++part) {
      const int64_t first = rows * part / count;
      const int64_t end = rows * (part + 1) / count;
      slices.push_back(
          {input, {first, part + 1 == count ? INT64_MAX : end}, end - first, pieces / static_cast<double>(count)});
    }
  }
  return slices;
}

SliceReader::SliceReader(const RewriteContext& context, std::vector<Slice> slices)
    : context_(context),
      slices_(std::move(slices)),
      scan_(context.io, context.table, WithPositions(context.schema), TasksOf(context, slices_)) {}

void SliceReader::Read(size_t index, const std::function<void(const Batch&)>& receive) {
  const Slice& slice = slices_[index];
  int64_t unreported = slice.rows;
  const std::unique_ptr<BatchSource> batches = scan_.Read(index, slice.group_starts);
  while (const Batch batch = batches->Next()) {
    const int last = batch->num_columns() - 1;
    const Batch stored = context_.layout.stored.Conform(Must(batch->RemoveColumn(last)));
    receive(
        Must(stored->AddColumn(stored->num_columns(), "origin", OriginsOf(slice.input, *batch->column_data(last)))));
    const int64_t rows = std::min(unreported, batch->num_rows());
    unreported -= rows;
    context_.Report(rows);
  }
  if (unreported > 0) context_.Report(unreported);
}

}  // namespace firn::iceberg
