#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <parquet/arrow/reader.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "iceberg/data/arrow_result.h"
#include "ingest/files/arrow_conversion.h"
#include "ingest/files/file_reader.h"

namespace firn::ingest {
namespace {

using iceberg::Must;

constexpr int64_t kBatchRows = 16'384;

// What the old INT96 timestamps of a file need. Arrow would drop the first silently in one unit, and wrap the second in
// the other.
struct Int96Needs {
  bool nanoseconds = false;
  bool distant_days = false;

  void Add(parquet::Int96Reader& column) {
    constexpr int64_t kDaysInNanoseconds = 106'750;
    std::vector<parquet::Int96> values(kBatchRows);
    std::vector<int16_t> definitions(kBatchRows);
    std::vector<int16_t> repetitions(kBatchRows);
    while (column.HasNext()) {
      int64_t count = 0;
      column.ReadBatch(kBatchRows, definitions.data(), repetitions.data(), values.data(), &count);
      for (const parquet::Int96& value : std::span(values.data(), static_cast<size_t>(count))) {
        nanoseconds |= ((uint64_t{value.value[1]} << 32) | value.value[0]) % 1000 != 0;
        distant_days |= std::abs(int64_t{value.value[2]} - parquet::kJulianToUnixEpochDays) > kDaysInNanoseconds;
      }
    }
  }
};

arrow::TimeUnit::type Int96Unit(parquet::ParquetFileReader& file) {
  const std::shared_ptr<parquet::FileMetaData> metadata = file.metadata();
  Int96Needs needs;
  try {
    for (int column = 0; column < metadata->num_columns(); ++column) {
      if (metadata->schema()->Column(column)->physical_type() != parquet::Type::INT96) continue;
      for (int group = 0; group < metadata->num_row_groups(); ++group) {
        needs.Add(*std::static_pointer_cast<parquet::Int96Reader>(file.RowGroup(group)->Column(column)));
      }
    }
  } catch (const parquet::ParquetException& error) {
    Fail(Code::kCorrupt, "{}", error.what());
  }
  if (needs.nanoseconds && needs.distant_days) {
    Fail(Code::kInvalid, "no Iceberg type holds timestamps with both nanoseconds and years outside 1678 to 2261");
  }
  return needs.nanoseconds ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO;
}

class ParquetReader final : public FileReader {
 public:
  ParquetReader(InputFile file, const LoadOptions& options) : file_(std::move(file)), options_(options) {}

  SurveyedFile Survey(bool, const iceberg::Type*, const SurveyProgress&) const override {
    std::shared_ptr<arrow::Schema> schema;
    Must(Open()->GetSchema(&schema), Code::kCorrupt);
    SurveyedFile survey{file_.name(), ShapeOf(arrow::Field("", arrow::struct_(schema->fields()))), true};
    SettleSpellings(survey.rows, std::nullopt, options_);
    return survey;
  }

  std::vector<std::string> Read(const Binding& binding, const iceberg::Field& row,
                                const BatchSink& sink) const override {
    const std::unique_ptr<parquet::arrow::FileReader> reader = Open();
    const int64_t total = reader->parquet_reader()->metadata()->num_rows();
    const std::unique_ptr<arrow::RecordBatchReader> batches = Must(reader->GetRecordBatchReader(), Code::kCorrupt);
    int64_t done = 0;
    while (const iceberg::Batch batch = Must(batches->Next(), Code::kCorrupt)) {
      Must(batch->ValidateFull(), Code::kCorrupt);
      const iceberg::Batch conformed = Conform(batch, binding, row, done);
      done += batch->num_rows();
      sink(conformed, static_cast<double>(done) / static_cast<double>(total));
    }
    if (done != total) Fail(Code::kCorrupt, "the footer counts {} rows, but there are {}", total, done);
    return {};
  }

 private:
  std::unique_ptr<parquet::arrow::FileReader> Open() const {
    // Pages are read as they are needed, so that memory does not grow with the file or its row groups.
    parquet::ReaderProperties pages;
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties columns;
    columns.set_pre_buffer(false);
    columns.set_batch_size(kBatchRows);
    columns.set_arrow_extensions_enabled(true);
    parquet::arrow::FileReaderBuilder builder;
    Must(builder.OpenFile(file_.path(), false, pages), Code::kCorrupt);
    columns.set_coerce_int96_timestamp_unit(Int96Unit(*builder.raw_reader()));
    return Must(builder.properties(columns)->Build(), Code::kCorrupt);
  }

  const InputFile file_;
  const LoadOptions& options_;
};

}  // namespace

std::unique_ptr<FileReader> OpenParquet(const InputFile& file, const LoadOptions& options) {
  return std::make_unique<ParquetReader>(file, options);
}

}  // namespace firn::ingest
