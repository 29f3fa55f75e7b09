#include <arrow/adapters/orc/adapter.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/read/arrow_file.h"
#include "iceberg/data/read/stored_file.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kBatchRows = 8192;

// ORC numbers all its types depth first, from the root's 0.
void NumberLeaves(const arrow::FieldVector& fields, int& last, std::vector<int>& leaves) {
  for (const auto& field : fields) {
    const arrow::DataType& type = *field->type();
    ++last;
    if (type.num_fields() == 0) leaves.push_back(last);
    NumberLeaves(type.id() == arrow::Type::MAP ? type.field(0)->type()->fields() : type.fields(), last, leaves);
  }
}

class OrcFile final : public StoredFile {
 public:
  explicit OrcFile(std::shared_ptr<const RandomAccess> bytes)
      : reader_(
            Must(arrow::adapters::orc::ORCFileReader::Open(AsArrowFile(std::move(bytes)), arrow::default_memory_pool()),
                 Code::kCorrupt)),
        schema_(Must(reader_->ReadSchema(), Code::kCorrupt)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }
  std::optional<int64_t> row_count() const override { return reader_->NumberOfRows(); }

  void Select(const Selection& selection) override {
    std::vector<int> leaves;
    int last = 0;
    NumberLeaves(schema_->fields(), last, leaves);
    for (const auto& [leaf, kind] : selection.leaves) types_.push_back(leaves.at(static_cast<size_t>(leaf)));
    if (types_.empty()) types_.push_back(1);  // None would mean all.
  }

  FileRows Next() override {
    while (true) {
      if (!stripe_) stripe_ = Must(reader_->NextStripeReader(kBatchRows, types_), Code::kCorrupt);
      if (!stripe_) return {};
      if (Batch batch = Must(stripe_->Next(), Code::kCorrupt)) {
        const int64_t first = std::exchange(position_, position_ + batch->num_rows());
        return {std::move(batch), first};
      }
      stripe_.reset();
    }
  }

 private:
  std::unique_ptr<arrow::adapters::orc::ORCFileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<int> types_;
  std::shared_ptr<arrow::RecordBatchReader> stripe_;
  int64_t position_ = 0;
};

}  // namespace

std::unique_ptr<StoredFile> OpenOrcFile(std::shared_ptr<const RandomAccess> bytes) {
  return std::make_unique<OrcFile>(std::move(bytes));
}

}  // namespace firn::iceberg
