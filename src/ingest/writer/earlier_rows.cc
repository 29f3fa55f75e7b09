#include "ingest/writer/earlier_rows.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include "iceberg/data/table_reader.h"
#include "platform/base/error.h"

namespace firn::ingest {

EarlierRows::EarlierRows(std::vector<ChangeBuffer::Incomplete> rows) : rows_(std::move(rows)), is_found_(rows_.size()) {
  for (uint32_t i = 0; i < rows_.size(); ++i) keys_.push_back({rows_[i].earlier.high, rows_[i].earlier.low, i});
  SortByKey(keys_);
}

void EarlierRows::FindIn(const KeyIndex& index) {
  index.Find(keys_, [&](const iceberg::FileTask& task, int64_t position, const Keyed& wanted) {
    if (is_found_[wanted.number]) return;
    is_found_[wanted.number] = true;
    ++found_;
    const auto [file, is_new] = files_.try_emplace(task.data.file.path);
    if (is_new) file->second.data = task.data;
    file->second.rows.emplace(position, wanted.number);
  });
}

std::vector<bool> EarlierRows::ColumnsToRead(const iceberg::Schema& schema) const {
  std::vector<bool> wanted(schema.fields.size());
  for (const ChangeBuffer::Incomplete& one : rows_) {
    std::string_view row = one.row;
    for (size_t i = 0; i < wanted.size(); ++i) {
      if (cells::HasUnchanged(cells::Take(row)) || schema.fields[i].name == kRescueColumn) wanted[i] = true;
    }
  }
  return wanted;
}

void EarlierRows::Complete(iceberg::FileIo& io, const iceberg::TableMetadata& table,
                           const std::function<void(std::string_view)>& visit) const {
  const iceberg::Schema& schema = table.CurrentSchema();
  const std::vector<bool> wanted = ColumnsToRead(schema);
  iceberg::Schema projection;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i]) projection.fields.push_back(schema.fields[i]);
  }
  for (const auto& [path, file] : files_) {
    const std::unique_ptr<iceberg::BatchSource> batches = iceberg::ReadTasks(io, table, projection, {{file.data}});
    int64_t start = 0;
    for (auto next = file.rows.begin(); next != file.rows.end();) {
      const iceberg::Batch batch = batches->Next();
      if (!batch) Fail(Code::kCorrupt, "{} has fewer rows than before", path);
      for (; next != file.rows.end() && next->first < start + batch->num_rows(); ++next) {
        std::string earlier;
        int column = 0;
        for (const bool is_read : wanted) {
          is_read ? cells::FromArrow(earlier, *batch->column(column++), next->first - start) : cells::Null(earlier);
        }
        visit(cells::Complete(rows_[next->second].row, earlier, schema));
      }
      start += batch->num_rows();
    }
  }
}

}  // namespace firn::ingest
