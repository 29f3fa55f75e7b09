#include "sql/statements/row_changes.h"

#include <arrow/array/array_primitive.h>
#include <arrow/buffer.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/delete_writer.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/ops/pruner.h"

namespace firn::sql::statements {
namespace {

using iceberg::Batch;
using iceberg::FileTask;
using iceberg::PositionSet;

iceberg::Field PositionField() { return {iceberg::kPositionColumn, "_pos", {iceberg::TypeKind::kLong}}; }

// The rows must be ascending.
Batch Pick(const Batch& batch, std::vector<int64_t> rows) {
  const int64_t count = std::ssize(rows);
  if (count == batch->num_rows()) return batch;
  const auto indexes = std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(rows)));
  return iceberg::Must(arrow::compute::Take(batch, indexes)).record_batch();
}

}  // namespace

int64_t RowChanges::CountLiveRows(const FileTask& task) const {
  if (task.deletes.empty()) return task.data.file.record_count;
  int64_t count = 0;
  const auto rows = ReadTasks(io_, table_, {.fields = {PositionField()}}, {task});
  while (const Batch batch = rows->Next()) {
    context_.CheckGoesOn();
    count += batch->num_rows();
  }
  return count;
}

void RowChanges::RemoveWhole(std::vector<FileTask>& tasks, const iceberg::Expression& filter) {
  const iceberg::Pruner pruner(table_, filter);
  std::erase_if(tasks, [&](const FileTask& task) {
    if (!pruner.MustMatch(task.data.file)) return false;
    count_ += CountLiveRows(task);
    draft_.edit().removed.push_back(task.data.file);
    return true;
  });
}

void RowChanges::Take(const Batch& result, const std::vector<ChangeQuery::Action>& actions) {
  const arrow::Int64Array action_of(result->column_data(ChangeQuery::kActionColumn));
  const arrow::Int64Array task_of(result->column_data(ChangeQuery::kTaskColumn));
  const arrow::Int64Array position_of(result->column_data(ChangeQuery::kPositionColumn));
  std::vector<std::vector<int64_t>> rows_of(actions.size());
  for (int64_t row = 0; row < result->num_rows(); ++row) {
    if (action_of.IsNull(row)) continue;
    const auto action = static_cast<size_t>(action_of.Value(row));
    rows_of.at(action).push_back(row);
    ++count_;
    if (!actions[action].removes) continue;
    FIRN_CHECK(task_of.IsValid(row) && position_of.IsValid(row));
    PositionSet& positions = removed_[static_cast<size_t>(task_of.Value(row))];
    if (positions.Contains(position_of.Value(row))) {
      Refuse("MERGE_TARGET_ROW_MULTIPLE_MATCHES", {}, "One MERGE target table row matched more than one source row");
    }
    positions.Add(position_of.Value(row));
  }
  for (size_t i = 0; i < actions.size(); ++i) {
    const std::optional<Sources>& sources = actions[i].write;
    if (sources && !rows_of[i].empty()) draft_.Write(Pick(result, std::move(rows_of[i])), *sources);
  }
}

bool RowChanges::AreAllRows(const FileTask& task, const PositionSet& positions) const {
  iceberg::Int128 gone = positions.size();
  for (const iceberg::SharedEntry& deletes : task.deletes) gone += deletes->file.record_count;
  return gone >= task.data.file.record_count && CountLiveRows(task) == positions.size();
}

void RowChanges::CopySurvivors(const FileTask& task, const PositionSet& removed) {
  iceberg::Schema projection = draft_.schema();
  const Sources sources = InOrder(projection.fields.size());
  projection.fields.push_back(PositionField());
  const auto rows = ReadTasks(io_, table_, projection, {task});
  while (const Batch batch = rows->Next()) {
    const arrow::Int64Array position_of(batch->column_data(batch->num_columns() - 1));
    std::vector<int64_t> survivors;
    for (int64_t row = 0; row < batch->num_rows(); ++row) {
      if (!removed.Contains(position_of.Value(row))) survivors.push_back(row);
    }
    if (!survivors.empty()) draft_.Write(Pick(batch, std::move(survivors)), sources);
  }
}

void RowChanges::Finish(const std::vector<FileTask>& tasks, bool copy_on_write, bool drops_emptied) {
  std::vector<iceberg::RowDeletes> deletes;
  for (auto& [index, positions] : removed_) {
    const FileTask& task = tasks.at(index);
    const bool is_whole = (copy_on_write || drops_emptied) && AreAllRows(task, positions);
    if (!is_whole && !copy_on_write) {
      deletes.push_back({task, std::move(positions)});
      continue;
    }
    if (!is_whole) CopySurvivors(task, positions);
    draft_.edit().removed.push_back(task.data.file);
  }
  if (!deletes.empty()) AddRowDeletes(io_, table_, deletes, draft_.edit());
}

}  // namespace firn::sql::statements
