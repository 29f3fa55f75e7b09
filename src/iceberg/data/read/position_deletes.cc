#include "iceberg/data/read/position_deletes.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/file_scan.h"
#include "iceberg/data/table_reader.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

class PositionDeleteRows final : public BatchSource {
 public:
  PositionDeleteRows(FileIo& io, const DataFile& file)
      : location_(file.path), scan_(io, file, {.fields = Fields(), .mapping = Names()}) {}

  Batch Next() override {
    std::optional<ScannedRows> rows = scan_.Next();
    if (!rows) return nullptr;
    for (const Column& column : rows->columns) {
      if (column->GetNullCount() != 0) Fail(Code::kCorrupt, "{}: a position delete has a null", location_);
    }
    return arrow::RecordBatch::Make(schema_, rows->count, std::move(rows->columns));
  }

 private:
  static std::vector<Field> Fields() {
    return {{.id = kDeletedPathColumn, .name = "file_path", .type = {TypeKind::kString}, .required = true},
            {.id = kDeletedPositionColumn, .name = "pos", .type = {TypeKind::kLong}, .required = true}};
  }

  static std::shared_ptr<const NameMapping> Names() {
    auto mapping = std::make_shared<NameMapping>();
    for (const Field& field : Fields()) mapping->push_back({.names = {field.name}, .id = field.id});
    return mapping;
  }

  std::string location_;
  std::shared_ptr<arrow::Schema> schema_ = ToArrow(Schema{.fields = Fields()});
  FileScan scan_;
};

}  // namespace

std::unique_ptr<BatchSource> ReadPositionDeleteFile(FileIo& io, const DataFile& file) {
  return std::make_unique<PositionDeleteRows>(io, file);
}

std::vector<const DataFile*> PositionDeletesOf(const FileTask& task) {
  std::vector<const DataFile*> vectors;
  std::vector<const DataFile*> files;
  for (const SharedEntry& entry : task.deletes) {
    if (entry->file.content == Content::kPositionDeletes) {
      (entry->file.IsVector() ? vectors : files).push_back(&entry->file);
    }
  }
  return vectors.empty() ? files : vectors;
}

void CollectPositions(FileIo& io, const DataFile& deletes, PositionsByFile& targets) {
  if (deletes.IsVector()) {
    RefuseIfEncrypted(deletes);
    const PositionSet positions = ReadDeletionVector(io, deletes);
    for (auto& [location, target] : targets) target.AddAll(positions);
    return;
  }
  PositionDeleteRows rows(io, deletes);
  while (const Batch batch = rows.Next()) {
    const arrow::StringArray paths(batch->column_data(0));
    const arrow::Int64Array positions(batch->column_data(1));
    auto target = targets.end();
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      if (row == 0 || paths.GetView(row) != paths.GetView(row - 1)) target = targets.find(paths.GetView(row));
      if (positions.Value(row) < 0) Fail(Code::kCorrupt, "{}: a deleted position is negative", deletes.path);
      if (target != targets.end()) target->second.Add(positions.Value(row));
    }
  }
}

PositionSet ReadDeletedPositions(FileIo& io, const FileTask& task) {
  PositionsByFile targets;
  PositionSet& positions = targets[task.data.file.path];
  for (const DataFile* deletes : PositionDeletesOf(task)) CollectPositions(io, *deletes, targets);
  return std::move(positions);
}

}  // namespace firn::iceberg
