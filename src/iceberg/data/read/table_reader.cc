#include "iceberg/data/table_reader.h"

#include <arrow/array/array_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_builders.h>

#include <algorithm>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/read/field_paths.h"
#include "iceberg/data/read/file_scan.h"
#include "iceberg/data/read/reserved_columns.h"
#include "iceberg/data/read/shared_deletes.h"

namespace firn::iceberg {
namespace {

IdentityValues IdentityValuesOf(const TableMetadata& table, const DataFile& file) {
  IdentityValues values;
  const PartitionSpec* spec = table.FindSpec(file.spec_id);
  if (spec == nullptr) Fail(Code::kCorrupt, "{}: the table has no partition spec {}", file.path, file.spec_id);
  for (size_t index = 0; index < std::min(spec->fields.size(), file.partition.size()); ++index) {
    const PartitionField& field = spec->fields[index];
    if (field.transform.kind == TransformKind::kIdentity) values.emplace(field.source_id, file.partition[index]);
  }
  return values;
}

// 1 for each row that no delete removes. The key columns of each filter follow each other in `keys`.
std::vector<uint8_t> LiveRows(const ScannedRows& rows, std::span<const Column> keys, const TaskDeletes& deletes) {
  std::vector<uint8_t> live(static_cast<size_t>(rows.count), 1);
  for (const int64_t position : deletes.positions.Between(rows.first_position, rows.first_position + rows.count)) {
    live[static_cast<size_t>(position - rows.first_position)] = 0;
  }
  std::string key;
  for (const KeyFilter& filter : deletes.keys) {
    for (size_t row = 0; row < live.size(); ++row) {
      if (live[row] == 0) continue;
      EncodeKey(keys.first(filter.fields.size()), static_cast<int64_t>(row), key);
      if (std::ranges::any_of(filter.deleted, [&](const auto& set) { return set->contains(key); })) live[row] = 0;
    }
    keys = keys.subspan(filter.fields.size());
  }
  return live;
}

class TaskReader final : public BatchSource {
 public:
  TaskReader(FileIo& io, TableMetadata table, const Schema& projection, std::vector<FileTask> tasks, Expression filter)
      : io_(io),
        table_(std::move(table)),
        fields_(projection.fields),
        schema_(ToArrow(projection)),
        filter_(std::move(filter)),
        mapping_(std::make_shared<NameMapping>(ReadNameMapping(table_.properties))),
        tasks_(std::move(tasks)),
        shared_deletes_(io, table_, mapping_, tasks_) {
    for (Field& field : fields_) field.required &= !IsReservedColumn(field.id);  // A file need not have these.
    for (const FieldId id : filter_.Fields()) filter_paths_[id] = PathInAnySchema(table_, id);
  }

  Batch Next() override {
    for (; current_ < tasks_.size(); ++current_) {
      if (!scan_) Start(tasks_[current_]);
      while (std::optional<ScannedRows> rows = scan_->Next()) {
        FillReservedColumns(fields_, tasks_[current_].data, *rows);
        if (Batch batch = WithoutDeleted(std::move(*rows)); batch->num_rows() > 0) return batch;
      }
      scan_.reset();
      deletes_ = {};
    }
    return nullptr;
  }

 private:
  void Start(const FileTask& task) {
    deletes_ = shared_deletes_.Take(task);
    FileScanOptions options{
        .fields = fields_, .mapping = mapping_, .identity = IdentityValuesOf(table_, task.data.file)};
    for (const KeyFilter& keys : deletes_.keys) {
      options.fields.insert(options.fields.end(), keys.fields.begin(), keys.fields.end());
    }
    options.might_match = [this](const FileScanOptions::RangeOfPath& range_of) {
      return MightMatch(filter_, [&](FieldId id) { return range_of(filter_paths_.at(id)); });
    };
    scan_.emplace(io_, task.data.file, std::move(options));
  }

  Batch WithoutDeleted(ScannedRows rows) const {
    std::vector<uint8_t> live = LiveRows(rows, std::span(rows.columns).subspan(fields_.size()), deletes_);
    const int64_t live_count = std::ranges::count(live, 1);
    rows.columns.resize(fields_.size());
    if (live_count < rows.count) {
      const auto mask = std::make_shared<arrow::BooleanArray>(rows.count, Must(arrow::internal::BytesToBits(live)));
      for (Column& column : rows.columns) column = Must(arrow::compute::Filter(column, mask->data())).array();
    }
    return arrow::RecordBatch::Make(schema_, live_count, std::move(rows.columns));
  }

  FileIo& io_;
  TableMetadata table_;
  std::vector<Field> fields_;
  std::shared_ptr<arrow::Schema> schema_;
  Expression filter_;
  std::map<FieldId, std::vector<const Field*>> filter_paths_;
  std::shared_ptr<const NameMapping> mapping_;
  std::vector<FileTask> tasks_;
  SharedDeletes shared_deletes_;

  size_t current_ = 0;
  TaskDeletes deletes_;
  std::optional<FileScan> scan_;
};

}  // namespace

std::unique_ptr<BatchSource> ReadTasks(FileIo& io, const TableMetadata& table, const Schema& projection,
                                       std::vector<FileTask> tasks, const Expression& filter) {
  return std::make_unique<TaskReader>(io, table, projection, std::move(tasks), filter);
}

}  // namespace firn::iceberg
