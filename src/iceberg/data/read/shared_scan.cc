#include "iceberg/data/read/shared_scan.h"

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

namespace firn::iceberg {
namespace {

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
  TaskReader(FileIo& io, const ManifestEntry& entry, const std::vector<Field>& fields,
             std::shared_ptr<arrow::Schema> schema, TaskDeletes deletes, FileScanOptions options)
      : entry_(entry),
        fields_(fields),
        schema_(std::move(schema)),
        deletes_(std::move(deletes)),
        scan_(io, entry.file, std::move(options)) {}

  Batch Next() override {
    while (std::optional<ScannedRows> rows = scan_.Next()) {
      FillReservedColumns(fields_, entry_, *rows);
      if (Batch batch = WithoutDeleted(std::move(*rows)); batch->num_rows() > 0) return batch;
    }
    return nullptr;
  }

 private:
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

  const ManifestEntry& entry_;
  const std::vector<Field>& fields_;
  std::shared_ptr<arrow::Schema> schema_;
  TaskDeletes deletes_;
  FileScan scan_;
};

}  // namespace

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

SharedScan::SharedScan(FileIo& io, TableMetadata table, const Schema& projection, std::vector<FileTask> tasks,
                       Expression filter)
    : io_(io),
      table_(std::move(table)),
      fields_(projection.fields),
      schema_(ToArrow(projection)),
      filter_(std::move(filter)),
      mapping_(std::make_shared<NameMapping>(ReadNameMapping(table_.properties))),
      tasks_(std::move(tasks)),
      deletes_(io, table_, mapping_, tasks_) {
  for (Field& field : fields_) field.required &= !IsReservedColumn(field.id);  // A file need not have these.
  for (const FieldId id : filter_.Fields()) filter_paths_[id] = PathInAnySchema(table_, id);
}

std::unique_ptr<BatchSource> SharedScan::Read(size_t index, RowRange group_starts) {
  const FileTask& task = tasks_.at(index);
  std::unique_lock lock(deletes_mutex_);
  TaskDeletes deletes = deletes_.Take(task);
  lock.unlock();

  FileScanOptions options{.fields = fields_,
                          .mapping = mapping_,
                          .identity = IdentityValuesOf(table_, task.data.file),
                          .group_starts = group_starts};
  for (const KeyFilter& keys : deletes.keys) {
    options.fields.insert(options.fields.end(), keys.fields.begin(), keys.fields.end());
  }
  options.might_match = [this](const FileScanOptions::RangeOfPath& range_of) {
    return MightMatch(filter_, [&](FieldId id) { return range_of(filter_paths_.at(id)); });
  };
  return std::make_unique<TaskReader>(io_, task.data, fields_, schema_, std::move(deletes), std::move(options));
}

}  // namespace firn::iceberg
