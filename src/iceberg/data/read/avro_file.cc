#include <arrow/record_batch.h>

#include <utility>

#include "iceberg/data/avro_batches.h"
#include "iceberg/data/read/stored_file.h"

namespace firn::iceberg {
namespace {

class AvroFile final : public StoredFile {
 public:
  explicit AvroFile(std::shared_ptr<const RandomAccess> bytes) : file_(OpenAvroBatches(std::move(bytes))) {}

  std::shared_ptr<arrow::Schema> schema() const override { return file_.schema; }
  std::optional<int64_t> row_count() const override { return row_count_; }
  // Avro stores whole rows, and no statistics.
  void Select(const Selection& /*selection*/) override {}

  FileRows Next() override {
    Batch batch = file_.batches->Next();
    if (!batch) row_count_ = position_;
    const int64_t first = std::exchange(position_, position_ + (batch ? batch->num_rows() : 0));
    return {std::move(batch), first};
  }

 private:
  AvroBatches file_;
  int64_t position_ = 0;
  std::optional<int64_t> row_count_;
};

}  // namespace

std::unique_ptr<StoredFile> OpenAvroFile(std::shared_ptr<const RandomAccess> bytes) {
  return std::make_unique<AvroFile>(std::move(bytes));
}

}  // namespace firn::iceberg
