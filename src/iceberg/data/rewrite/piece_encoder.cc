#include "iceberg/data/rewrite/piece_encoder.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>

#include <unordered_set>

#include "iceberg/data/write/batch_size.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kSampleRows = 4096;
constexpr int64_t kFewestSampled = 256;
constexpr int64_t kUsesOfWorthwhileEntry = 3;

std::string_view BytesAt(const arrow::Array& column, int64_t row) {
  if (arrow::is_binary_like(column.type_id())) return static_cast<const arrow::BinaryArray&>(column).GetView(row);
  const int width = column.type()->byte_width();
  return {column.data()->GetValues<char>(1, (column.offset() + row) * width), static_cast<size_t>(width)};
}

// Parquet gives up on a dictionary only once it is full, which wastes both time and space.
bool IsTooVariedForDictionary(const arrow::Array& column, int64_t rows) {
  if (!arrow::is_binary_like(column.type_id()) && column.type()->byte_width() <= 0) return false;
  std::unordered_set<std::string_view> distinct(kSampleRows);
  int64_t sampled = 0;
  for (int64_t row = 0; row < std::min(column.length(), kSampleRows); ++row) {
    if (column.IsNull(row)) continue;
    distinct.insert(BytesAt(column, row));
    ++sampled;
  }
  // Drawing n times from d values repeats one about n * n / 2d times, or less as n nears d.
  const int64_t repeats = sampled - std::ssize(distinct);
  if (sampled < kFewestSampled || repeats > sampled / 4) return false;
  return repeats == 0 || sampled * sampled / (2 * repeats) > rows / kUsesOfWorthwhileEntry;
}

void ListTooVaried(const std::vector<Field>& fields, const arrow::ArrayDataVector& columns, int64_t rows,
                   std::set<FieldId>& varied) {
  for (size_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    if (field.type.kind == TypeKind::kStruct) {
      ListTooVaried(field.type.fields, columns[index]->child_data, rows, varied);
    } else if (field.type.fields.empty() && IsTooVariedForDictionary(*arrow::MakeArray(columns[index]), rows)) {
      varied.insert(field.id);
    }
  }
}

void AddOrigins(const arrow::ArrayData& origins, std::vector<OriginRun>& runs) {
  for (const int64_t origin : std::span(origins.GetValues<int64_t>(1), static_cast<size_t>(origins.length))) {
    if (runs.empty() || runs.back().first + runs.back().count != origin) runs.push_back({origin, 0});
    ++runs.back().count;
  }
}

}  // namespace

PieceEncoder::PieceEncoder(const RewriteContext& context, Partition partition, int64_t rows_due, Receiver receive)
    : context_(context), partition_(std::move(partition)), rows_due_(rows_due), receive_(std::move(receive)) {}

void PieceEncoder::Write(const Batch& batch) {
  const int origin_column = batch->num_columns() - 1;
  const int64_t step = RowsIn(context_.piece_bytes, batch);
  for (int64_t first = 0; first < batch->num_rows(); first += step) {
    if (file_ && file_->EstimatedBytes() >= 2 * context_.piece_bytes) EndPiece(rows_);
    if (!file_) BeginPiece(batch);
    const Batch rows = batch->Slice(first, step);
    file_.value().Write(Must(rows->RemoveColumn(origin_column)));
    AddOrigins(*rows->column_data(origin_column), origins_);
    rows_ += rows->num_rows();
  }
}

void PieceEncoder::BeginPiece(const Batch& sample) {
  if (!layout_) {
    const std::vector<Field>& fields = context_.layout.stored.schema().fields;
    std::set<FieldId> varied;
    ListTooVaried(fields, sample->column_data(), rows_due_, varied);
    layout_.emplace(context_.layout).settings =
        ReadParquetSettings(context_.table.properties, context_.schema.fields, varied);
  }
  file_.emplace(*layout_, output_, Threading::kOnThisThread);
}

void PieceEncoder::EndPiece(int64_t rows_done) {
  if (!file_) return;
  DataFile description = file_->Finish();
  file_.reset();
  description.partition = partition_;
  rows_due_ -= rows_done;
  rows_ = 0;
  receive_({EncodedFile::Open(output_.Take()), std::move(description), std::exchange(origins_, {}), rows_done});
}

}  // namespace firn::iceberg
