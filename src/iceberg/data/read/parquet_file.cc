#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <deque>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/arrow_file.h"
#include "iceberg/data/read/conversion.h"
#include "iceberg/data/read/stored_file.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kMaxBatchRows = 32'768;
constexpr int64_t kBatchBytes = 16 << 20;
// Row groups are fetched together up to this size. A larger one streams through a buffer for each column.
constexpr int64_t kFetchBytes = 64 << 20;
constexpr int64_t kColumnBufferBytes = 1 << 20;
constexpr int64_t kHoleBytes = 256 << 10;  // Cheaper to read through than to ask again after.

std::optional<Value> BoundOf(const arrow::Scalar& stored, const Type& type) {
  try {
    const auto array = arrow::MakeArray(ConvertPrimitive(Must(arrow::MakeArrayFromScalar(stored, 1))->data(), type));
    Value value = ValueAt(*array, 0);
    if (IsNull(value) || IsNan(value)) return std::nullopt;
    return value;
  } catch (const Error&) {
    return std::nullopt;  // A bound need not be a value of the column: it may be cut short.
  }
}

ColumnRange RangeOfChunk(const parquet::ColumnChunkMetaData& chunk, const Type& type) {
  ColumnRange range{.may_have_nan = type.IsFloatingPoint()};
  const std::shared_ptr<parquet::Statistics> statistics = chunk.is_stats_set() ? chunk.statistics() : nullptr;
  if (!statistics || type.IsGeospatial()) return range;
  if (statistics->HasNullCount()) {
    range.may_have_null = statistics->null_count() != 0;
    if (statistics->null_count() == chunk.num_values()) return ColumnRange::Exactly({});
  }
  std::shared_ptr<arrow::Scalar> min;
  std::shared_ptr<arrow::Scalar> max;
  if (!statistics->HasMinMax() || !parquet::arrow::StatisticsAsScalars(*statistics, &min, &max).ok()) return range;
  std::optional<Value> lower = BoundOf(*min, type);
  std::optional<Value> upper = BoundOf(*max, type);
  if (lower && upper && Compare(*lower, *upper) <= 0) {
    range.lower = std::move(lower);
    range.upper = std::move(upper);
  }
  return range;
}

// Without the schema that Arrow's writers store, no dictionary, large, view or extension type comes back, and the
// field ids are Parquet's own. Arrow has no setting for that.
void ForgetArrowSchema(const parquet::FileMetaData& footer) {
  const auto properties = std::const_pointer_cast<arrow::KeyValueMetadata>(footer.key_value_metadata());
  while (properties && properties->Contains("ARROW:schema")) Must(properties->Delete("ARROW:schema"));
}

// Arrow reads all of a file's INT96 columns in one unit, and in nanoseconds a distant date wraps around unnoticed.
bool NeedsInt96Nanos(const parquet::SchemaDescriptor& schema, const Selection& selection) {
  bool micros = false;
  bool nanos = false;
  for (const auto& [leaf, kind] : selection.leaves) {
    if (schema.Column(leaf)->physical_type() != parquet::Type::INT96) continue;
    micros |= kind == TypeKind::kTimestamp || kind == TypeKind::kTimestampTz;
    nanos |= kind == TypeKind::kTimestampNs || kind == TypeKind::kTimestampTzNs;
  }
  if (micros && nanos) Fail(Code::kNotImplemented, "its INT96 columns mix microsecond and nanosecond timestamps");
  return nanos;
}

class ParquetFile final : public StoredFile {
 public:
  explicit ParquetFile(std::shared_ptr<const RandomAccess> bytes) : file_(AsArrowFile(std::move(bytes))) {
    Open(arrow::TimeUnit::MICRO);
    Must(reader_->GetSchema(&schema_), Code::kCorrupt);
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  std::optional<int64_t> row_count() const override { return footer_->num_rows(); }

  void Select(const Selection& selection) override {
    for (const auto& [leaf, kind] : selection.leaves) leaves_.push_back(leaf);
    if (NeedsInt96Nanos(*footer_->schema(), selection)) Open(arrow::TimeUnit::NANO);

    int64_t position = 0;
    for (int index = 0; index < footer_->num_row_groups(); ++index) {
      const std::unique_ptr<parquet::RowGroupMetaData> group = footer_->RowGroup(index);
      const int64_t rows = group->num_rows();
      if (rows < 0 || rows > footer_->num_rows() - position) FailRowGroups();
      const auto range_of = [&](int leaf, const Type& type) { return RangeOfChunk(*group->ColumnChunk(leaf), type); };
      const bool wanted = position >= selection.group_starts.first && position < selection.group_starts.end;
      if (rows > 0 && wanted && selection.might_match(range_of)) Enqueue(index, *group, position);
      position += rows;
    }
    if (position != footer_->num_rows()) FailRowGroups();
  }

  FileRows Next() override {
    while (!runs_.empty()) {
      const Run& run = runs_.front();
      if (!batches_) Start(run);
      if (Batch batch = Must(batches_->Next(), Code::kCorrupt)) {
        const int64_t first = std::exchange(position_, position_ + batch->num_rows());
        return {std::move(batch), first};
      }
      if (position_ != run.end) FailRowGroups();
      batches_.reset();
      runs_.pop_front();
    }
    return {};
  }

 private:
  // Row groups that follow each other.
  struct Run {
    int64_t first = 0;
    int64_t end = 0;
    std::vector<int> groups;
    int64_t stored_bytes = 0;
    int64_t row_bytes = 1;  // Unpacked, on average, in the group where that is most.
  };

  [[noreturn]] static void FailRowGroups() { Fail(Code::kCorrupt, "its row groups do not hold the rows that it says"); }

  void Open(arrow::TimeUnit::type int96_unit) {
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_buffer_size(kColumnBufferBytes);
    properties.set_page_checksum_verification(true);
    std::unique_ptr<parquet::ParquetFileReader> file = parquet::ParquetFileReader::Open(file_, properties, footer_);
    footer_ = file->metadata();
    ForgetArrowSchema(*footer_);

    parquet::ArrowReaderProperties forms(/*use_threads=*/false);
    forms.set_pre_buffer(false);
    forms.set_arrow_extensions_enabled(false);
    forms.set_coerce_int96_timestamp_unit(int96_unit);
    reader_ = Must(parquet::arrow::FileReader::Make(properties.memory_pool(), std::move(file), forms), Code::kCorrupt);
  }

  void Enqueue(int index, const parquet::RowGroupMetaData& group, int64_t position) {
    const auto plausible = [](int64_t bytes) { return std::clamp<int64_t>(bytes, 0, int64_t{1} << 40); };
    int64_t stored_bytes = 0;
    int64_t unpacked_bytes = 0;
    for (const int leaf : leaves_) {
      const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = group.ColumnChunk(leaf);
      const std::shared_ptr<parquet::SizeStatistics> sizes = chunk->size_statistics();
      const int64_t text_bytes = sizes ? sizes->unencoded_byte_array_data_bytes.value_or(0) : 0;
      stored_bytes += plausible(chunk->total_compressed_size());
      unpacked_bytes += plausible(std::max({chunk->total_uncompressed_size(), chunk->num_values(), text_bytes}));
    }
    if (runs_.empty() || runs_.back().end != position || runs_.back().stored_bytes + stored_bytes > kFetchBytes) {
      runs_.push_back({.first = position});
    }
    Run& run = runs_.back();
    run.groups.push_back(index);
    run.end = position + group.num_rows();
    run.stored_bytes += stored_bytes;
    run.row_bytes = std::max(run.row_bytes, unpacked_bytes / group.num_rows());
  }

  void Start(const Run& run) {
    arrow::io::CacheOptions fetching = arrow::io::CacheOptions::LazyDefaults();
    fetching.hole_size_limit = kHoleBytes;
    // With no groups, this still frees the last run's bytes.
    reader_->parquet_reader()->PreBuffer(run.stored_bytes <= kFetchBytes ? run.groups : std::vector<int>(), leaves_,
                                         arrow::io::default_io_context(), fetching);
    reader_->set_batch_size(std::clamp<int64_t>(kBatchBytes / run.row_bytes, 1, kMaxBatchRows));
    batches_ = Must(reader_->GetRecordBatchReader(run.groups, leaves_), Code::kCorrupt);
    position_ = run.first;
  }

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  std::shared_ptr<parquet::FileMetaData> footer_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> leaves_;
  std::deque<Run> runs_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  int64_t position_ = 0;
};

}  // namespace

std::unique_ptr<StoredFile> OpenParquetFile(std::shared_ptr<const RandomAccess> bytes) {
  return std::make_unique<ParquetFile>(std::move(bytes));
}

}  // namespace firn::iceberg
