#include "support/row_rig.h"

#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/table_writer.h"

namespace firn::testing {

using iceberg::DataFile;
using iceberg::Edit;
using iceberg::FileTask;
using iceberg::Value;

std::vector<DataFile> WriteIds(iceberg::TableHandle& table, const Ids& ids) {
  iceberg::TableMetadata unsorted = table.Load();
  unsorted.default_sort_order_id = iceberg::kUnsortedOrderId;
  std::vector<std::string> texts;
  for (const int64_t id : ids) texts.push_back(std::to_string(id));
  const std::shared_ptr<arrow::Schema> schema = ToArrow(unsorted.CurrentSchema());
  const auto column =
      iceberg::Must(arrow::json::ArrayFromJSONString(schema->field(0)->type(), "[" + Join(texts, ",") + "]"));
  iceberg::TableWriter writer(table.files(), unsorted);
  writer.Write(arrow::RecordBatch::Make(schema, std::ssize(ids), {column}));
  return writer.Finish();
}

void RowRig::Append(const Ids& ids) {
  rig_.Append(Write(ids));
  model.insert(ids.begin(), ids.end());
}

Edit RowRig::PlanDelete(By by, const Ids& ids) {
  Edit edit{.read_snapshot = rig_.Head()};
  if (by == By::kKey) {
    edit.added = Write(ids);
    for (DataFile& file : edit.added) {
      file.content = iceberg::Content::kEqualityDeletes;
      file.equality_ids = {TableRig::kId};
    }
    return edit;
  }
  std::vector<iceberg::RowDeletes> deletes;
  for (const FileTask& task : Tasks()) {
    deletes.push_back({task, {}});
    for (const std::vector<Value>& row : Columns({task}, {iceberg::kPositionColumn})) {
      if (ids.contains(std::get<int64_t>(row[0]))) deletes.back().positions.Add(std::get<int64_t>(row[1]));
    }
  }
  AddRowDeletes(rig_.io, rig_.table, deletes, edit);
  return edit;
}

void RowRig::Upsert(By by, const Ids& removed, const Ids& added) {
  Edit edit = PlanDelete(by, removed);
  std::ranges::move(Write(added), std::back_inserter(edit.added));
  rig_.Do(edit);
  for (const int64_t id : removed) model.erase(id);
  model.insert(added.begin(), added.end());
}

void RowRig::Overwrite(const Ids& removed) {
  Edit edit{.read_snapshot = rig_.Head()};
  for (const FileTask& task : Tasks()) {
    Ids kept;
    for (const std::vector<Value>& row : Columns({task})) kept.insert(std::get<int64_t>(row[0]));
    if (std::erase_if(kept, [&](int64_t id) { return removed.contains(id); }) == 0) continue;
    edit.removed.push_back(task.data.file);
    std::ranges::move(Write(kept), std::back_inserter(edit.added));
  }
  rig_.Do(edit);
  for (const int64_t id : removed) model.erase(id);
}

std::vector<std::vector<Value>> RowRig::Columns(const std::vector<FileTask>& tasks,
                                                const std::vector<iceberg::FieldId>& reserved) {
  iceberg::Schema projection = rig_.table.CurrentSchema();
  for (const iceberg::FieldId id : reserved)
    projection.fields.push_back({id, std::to_string(id.value), {iceberg::TypeKind::kLong}});
  std::vector<std::vector<Value>> rows;
  const auto source = ReadTasks(rig_.io, rig_.table, projection, tasks);
  while (const iceberg::Batch batch = source->Next()) {
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      rows.emplace_back();
      for (const auto& column : batch->columns()) rows.back().push_back(iceberg::ValueAt(*column, row));
    }
  }
  return rows;
}

Ids RowRig::Read() {
  Ids ids;
  for (const std::vector<Value>& row : Columns(Tasks())) ids.insert(std::get<int64_t>(row[0]));
  return ids;
}

RowRig::Lineage RowRig::ReadLineage() {
  Lineage lineage;
  for (const std::vector<Value>& row : Columns(Tasks(), {iceberg::kRowIdColumn, iceberg::kLastUpdatedSequenceColumn}))
    lineage[std::get<int64_t>(row[0])] = {row[1], row[2]};
  return lineage;
}

Names RowRig::Strays() {
  Names strays;
  for (const auto& [location, bytes] : rig_.io.contents) {
    if (!location.ends_with(".avro")) strays.insert(location);
  }
  for (const iceberg::Snapshot& snapshot : rig_.table.snapshots) {
    for (const iceberg::ManifestFile& manifest : ReadManifestList(rig_.io, snapshot)) {
      if (manifest.added_snapshot_id != snapshot.id) continue;
      ReadManifest(rig_.io, rig_.table, manifest, [&](const auto& entry) { strays.erase(entry.file.path); });
    }
  }
  return strays;
}

}  // namespace firn::testing
