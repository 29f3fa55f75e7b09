#include "sql/engine/scan/deletes.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "iceberg/data/read/shared_scan.h"
#include "platform/base/digest.h"
#include "platform/base/parallel.h"

namespace firn::sql {
namespace {

using iceberg::FileTask;

std::string KeyOf(const std::string& table_id, const FileTask& task) {
  std::string names = fmt::format("{} {:?}", table_id, task.data.file.path);
  for (const iceberg::SharedEntry& entry : task.deletes) names += fmt::format("{:?}", entry->file.Identity());
  return Digest(Algorithm::kSha256, names);
}

// All positions of the file but those of its live rows.
iceberg::PositionSet Complement(iceberg::BatchSource& live, int64_t rows, const std::function<void()>& check) {
  iceberg::PositionSet deleted;
  int64_t next = 0;
  while (const iceberg::Batch batch = live.Next()) {
    check();
    const std::span positions(batch->column_data(0)->GetValues<int64_t>(1), static_cast<size_t>(batch->num_rows()));
    for (const int64_t position : positions) {
      while (next < position) deleted.Add(next++);
      ++next;
    }
  }
  while (next < rows) deleted.Add(next++);
  return deleted;
}

}  // namespace

std::vector<Deletes::Positions> Deletes::Of(const std::string& table_id, iceberg::FileIo& io,
                                            const iceberg::TableMetadata& table,
                                            const std::vector<const FileTask*>& tasks,
                                            const std::function<void()>& check) {
  std::vector<Positions> positions(tasks.size());
  std::vector<size_t> indexes;
  std::vector<FileTask> unknown;
  for (size_t index = 0; index < tasks.size(); ++index) {
    positions[index] = known_.Find(KeyOf(table_id, *tasks[index]));
    if (positions[index]) continue;
    indexes.push_back(index);
    unknown.push_back(*tasks[index]);
  }
  if (unknown.empty()) return positions;

  const iceberg::Field position{.id = iceberg::kPositionColumn, .name = "_pos", .type = {iceberg::TypeKind::kLong}};
  iceberg::SharedScan scan(io, table, {.fields = {position}}, std::move(unknown));
  ParallelFor(indexes.size(), [&](size_t part) {
    const FileTask& task = *tasks[indexes[part]];
    std::string bytes = Complement(*scan.Read(part), task.data.file.record_count, check).ToPortable();
    const size_t size = bytes.size();
    positions[indexes[part]] = known_.Add(KeyOf(table_id, task), std::move(bytes), size);
  });
  return positions;
}

}  // namespace firn::sql
