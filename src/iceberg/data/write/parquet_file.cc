#include "iceberg/data/write/parquet_file.h"

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_writer.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/write/metrics.h"

namespace firn::iceberg {
namespace {

// Keeps the output's failure for later, so that it neither unwinds through Parquet nor loses its code.
class Sink final : public arrow::io::OutputStream {
 public:
  explicit Sink(OutputFile& output) : output_(&output) {}

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* data, int64_t size) override {
    position_ += size;
    try {
      if (output_ != nullptr) output_->Write({static_cast<const char*>(data), static_cast<size_t>(size)});
    } catch (...) {
      failure_ = std::current_exception();
      Detach();
    }
    return arrow::Status::OK();
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return position_; }

  int64_t position() const { return position_; }
  void Detach() { output_ = nullptr; }
  void ThrowIfFailed() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  OutputFile* output_;
  int64_t position_ = 0;
  std::exception_ptr failure_;
};

// Arrow's writer does not show the row group that it fills, whose size is needed. This sits below it and looks on.
class RowGroupWatcher final : public parquet::ParquetFileWriter::Contents {
 public:
  RowGroupWatcher(const FileLayout& layout, const std::shared_ptr<Sink>& sink, parquet::RowGroupWriter*& latest)
      : Contents(layout.root, nullptr),
        file_(parquet::ParquetFileWriter::Open(sink, layout.root, layout.settings.encoding)),
        latest_(latest) {}

  parquet::RowGroupWriter* AppendRowGroup() override { return latest_ = file_->AppendRowGroup(); }
  parquet::RowGroupWriter* AppendBufferedRowGroup() override { return latest_ = file_->AppendBufferedRowGroup(); }
  void Close() override {
    file_->Close();
    file_metadata_ = file_->metadata();
  }
  int64_t num_rows() const override { return file_->num_rows(); }
  int num_columns() const override { return file_->num_columns(); }
  int num_row_groups() const override { return file_->num_row_groups(); }
  const std::shared_ptr<parquet::WriterProperties>& properties() const override { return file_->properties(); }
  void AddKeyValueMetadata(const std::shared_ptr<const arrow::KeyValueMetadata>& metadata) override {
    file_->AddKeyValueMetadata(metadata);
  }

 private:
  std::unique_ptr<parquet::ParquetFileWriter> file_;
  parquet::RowGroupWriter*& latest_;
};

std::vector<int64_t> SplitOffsets(const parquet::FileMetaData& footer) {
  std::vector<int64_t> offsets;
  for (int index = 0; index < footer.num_row_groups(); ++index) {
    const std::unique_ptr<parquet::RowGroupMetaData> group = footer.RowGroup(index);
    const std::unique_ptr<parquet::ColumnChunkMetaData> first = group->ColumnChunk(0);
    offsets.push_back(first->has_dictionary_page() ? first->dictionary_page_offset() : first->data_page_offset());
  }
  return offsets;
}

}  // namespace

struct ParquetFile::State {
  // Too high by what the pages and dictionaries that are still open will shrink.
  int64_t RowGroupBytes() const {
    if (row_group == nullptr) return 0;
    const parquet::RowGroupWriter::BufferedStats open = row_group->estimated_buffered_stats();
    return row_group->total_compressed_bytes_written() + row_group->total_compressed_bytes() + open.value_bytes +
           open.dict_bytes;
  }

  const FileLayout& layout;
  MetricsCollector metrics;
  std::shared_ptr<Sink> sink;
  parquet::RowGroupWriter* row_group = nullptr;  // Null between row groups.
  std::unique_ptr<parquet::arrow::FileWriter> writer;
};

ParquetFile::ParquetFile(const FileLayout& layout, OutputFile& output, Threading threading)
    : state_(new State{layout, {layout.stored, layout.modes}, std::make_shared<Sink>(output)}) {
  auto file = std::make_unique<parquet::ParquetFileWriter>();
  file->Open(std::make_unique<RowGroupWatcher>(layout, state_->sink, state_->row_group));
  const bool parallel = threading == Threading::kColumnsInParallel;
  Must(parquet::arrow::FileWriter::Make(arrow::default_memory_pool(), std::move(file), layout.stored.arrow_schema(),
                                        parquet::ArrowWriterProperties::Builder().set_use_threads(parallel)->build(),
                                        &state_->writer));
}

// Parquet's destructor would write out a file that was given up.
ParquetFile::~ParquetFile() { state_->sink->Detach(); }

void ParquetFile::Write(const Batch& batch) {
  if (batch->num_rows() == 0) return;
  if (state_->row_group == nullptr) Must(state_->writer->NewBufferedRowGroup());
  Must(state_->writer->WriteRecordBatch(*batch));
  state_->sink->ThrowIfFailed();
  state_->metrics.Observe(batch);
  if (state_->RowGroupBytes() >= state_->layout.settings.row_group_bytes) EndRowGroup();
}

void ParquetFile::EndRowGroup() {
  if (state_->row_group == nullptr) return;
  try {
    std::exchange(state_->row_group, nullptr)->Close();
  } catch (const parquet::ParquetException& error) {
    Fail(Code::kInternal, "{}", error.what());
  }
  state_->sink->ThrowIfFailed();
}

int64_t ParquetFile::EstimatedBytes() const { return state_->sink->position() + state_->RowGroupBytes(); }

bool ParquetFile::IsFull() {
  const int64_t target = state_->layout.settings.target_file_bytes;
  if (EstimatedBytes() < target) return false;
  EndRowGroup();
  // What is left below this is not worth a row group.
  return state_->sink->position() >= target - (target / 10);
}

DataFile ParquetFile::Finish() {
  Must(state_->writer->Close());
  state_->sink->ThrowIfFailed();
  const std::shared_ptr<parquet::FileMetaData> footer = state_->writer->metadata();
  return {.record_count = footer->num_rows(),
          .size_bytes = state_->sink->position(),
          .metrics = state_->metrics.Finish(*footer),
          .split_offsets = SplitOffsets(*footer)};
}

}  // namespace firn::iceberg
