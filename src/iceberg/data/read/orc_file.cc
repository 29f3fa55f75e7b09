#include <arrow/array/data.h>
#include <arrow/record_batch.h>

#include <orc/OrcFile.hh>
#include <utility>

#include "iceberg/data/read/orc_columns.h"
#include "iceberg/data/read/stored_file.h"
#include "platform/base/error.h"

// This uses ORC's own library because Arrow's adapter for it reads all timestamps as nanoseconds, and so refuses a
// file that holds 9999-12-31.
namespace firn::iceberg {
namespace {

constexpr uint64_t kBatchRows = 8192;

class OrcInput final : public orc::InputStream {
 public:
  explicit OrcInput(std::shared_ptr<const RandomAccess> bytes) : bytes_(std::move(bytes)) {}

  uint64_t getLength() const override { return bytes_->size(); }
  uint64_t getNaturalReadSize() const override { return 256 << 10; }
  const std::string& getName() const override { return name_; }

  void read(void* into, uint64_t length, uint64_t offset) override {
    bytes_->ReadAt(offset, {static_cast<char*>(into), length});
  }

 private:
  std::shared_ptr<const RandomAccess> bytes_;
  std::string name_ = "the file";
};

class OrcFile final : public StoredFile {
 public:
  explicit OrcFile(std::shared_ptr<const RandomAccess> bytes)
      : reader_(orc::createReader(std::make_unique<OrcInput>(std::move(bytes)), {})) {
    if (reader_->getType().getKind() != orc::STRUCT) Fail(Code::kCorrupt, "its rows are not structs");
  }

  std::shared_ptr<arrow::Schema> schema() const override {
    return arrow::schema(FormOfOrc(reader_->getType(), {})->fields());
  }

  std::optional<int64_t> row_count() const override { return static_cast<int64_t>(reader_->getNumberOfRows()); }

  void Select(const Selection& selection) override {
    const std::vector<uint64_t> leaves = LeavesOfOrc(reader_->getType());
    std::list<uint64_t> columns;
    std::set<uint64_t> in_nanos;
    for (const auto& [leaf, kind] : selection.leaves) {
      columns.push_back(leaves.at(static_cast<size_t>(leaf)));
      if (kind == TypeKind::kTimestampNs || kind == TypeKind::kTimestampTzNs) in_nanos.insert(columns.back());
    }
    rows_ = reader_->createRowReader(orc::RowReaderOptions().includeTypes(columns));
    form_ = FormOfOrc(rows_->getSelectedType(), in_nanos);
    selected_ = arrow::schema(form_->fields());
    batch_ = rows_->createRowBatch(kBatchRows);
  }

  FileRows Next() override {
    if (!rows_->next(*batch_)) {
      if (position_ != row_count()) Fail(Code::kCorrupt, "its stripes do not hold the rows that it says");
      return {};
    }
    const Column all = CopyOrcColumn(*batch_, batch_->numElements, form_);
    const int64_t first = std::exchange(position_, position_ + all->length);
    return {arrow::RecordBatch::Make(selected_, all->length, all->child_data), first};
  }

 private:
  std::unique_ptr<orc::Reader> reader_;
  std::unique_ptr<orc::RowReader> rows_;
  std::unique_ptr<orc::ColumnVectorBatch> batch_;
  std::shared_ptr<arrow::DataType> form_;
  std::shared_ptr<arrow::Schema> selected_;
  int64_t position_ = 0;
};

}  // namespace

std::unique_ptr<StoredFile> OpenOrcFile(std::shared_ptr<const RandomAccess> bytes) {
  return std::make_unique<OrcFile>(std::move(bytes));
}

}  // namespace firn::iceberg
