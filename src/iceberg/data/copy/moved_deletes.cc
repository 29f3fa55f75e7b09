#include "iceberg/data/copy/moved_deletes.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/record_batch.h>

#include <map>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/model/data_file.h"
#include "iceberg/model/position_set.h"

namespace firn::iceberg {
namespace {

constexpr size_t kBatchRows = 8192;

class SortedDeletes final : public BatchSource {
 public:
  explicit SortedDeletes(std::map<std::string, PositionSet> files) : files_(std::move(files)) {}

  Batch Next() override {
    if (next_ == positions_.size()) {
      if (files_.empty()) return nullptr;
      const auto file = files_.extract(files_.begin());
      path_ = file.key();
      positions_ = file.mapped().Between(0, INT64_MAX);
      next_ = 0;
    }
    const auto rows = static_cast<int64_t>(std::min(kBatchRows, positions_.size() - next_));
    arrow::StringBuilder paths;
    arrow::Int64Builder positions;
    for (int64_t row = 0; row < rows; ++row) {
      Must(paths.Append(path_));
      Must(positions.Append(positions_[next_++]));
    }
    return arrow::RecordBatch::Make(schema_, rows, {Must(paths.Finish()), Must(positions.Finish())});
  }

 private:
  const std::shared_ptr<arrow::Schema> schema_ =
      ToArrow(Schema{.fields = {{kDeletedPathColumn, "file_path", {TypeKind::kString}, true},
                                {kDeletedPositionColumn, "pos", {TypeKind::kLong}, true}}});
  std::map<std::string, PositionSet> files_;
  std::string path_;
  std::vector<int64_t> positions_;
  size_t next_ = 0;
};

}  // namespace

std::unique_ptr<BatchSource> MoveDeletes(BatchSource& rows, const PathMap& paths) {
  std::map<std::string, PositionSet> files;
  while (const Batch batch = rows.Next()) {
    const auto names = std::static_pointer_cast<arrow::StringArray>(batch->column(0));
    const auto positions = std::static_pointer_cast<arrow::Int64Array>(batch->column(1));
    PositionSet* file = nullptr;
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      const std::string_view name = names->GetView(row);
      if (file == nullptr || name != names->GetView(row - 1)) file = &files[paths.Apply(name)];
      file->Add(positions->Value(row));
    }
  }
  return std::make_unique<SortedDeletes>(std::move(files));
}

}  // namespace firn::iceberg
