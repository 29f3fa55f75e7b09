#include "iceberg/data/table_reader.h"

#include "iceberg/data/read/shared_scan.h"

namespace firn::iceberg {
namespace {

class TasksInOrder final : public BatchSource {
 public:
  explicit TasksInOrder(std::unique_ptr<SharedScan> scan) : scan_(std::move(scan)) {}

  Batch Next() override {
    for (; current_ < scan_->task_count(); ++current_) {
      if (!rows_) rows_ = scan_->Read(current_);
      if (Batch batch = rows_->Next()) return batch;
      rows_.reset();
    }
    return nullptr;
  }

 private:
  std::unique_ptr<SharedScan> scan_;
  size_t current_ = 0;
  std::unique_ptr<BatchSource> rows_;
};

}  // namespace

std::unique_ptr<BatchSource> ReadTasks(FileIo& io, const TableMetadata& table, const Schema& projection,
                                       std::vector<FileTask> tasks, const Expression& filter) {
  return std::make_unique<TasksInOrder>(std::make_unique<SharedScan>(io, table, projection, std::move(tasks), filter));
}

}  // namespace firn::iceberg
