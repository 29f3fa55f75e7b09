#include "iceberg/data/write/position_delete_file.h"

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/delete_writer.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kPositionsInStep = 1 << 15;

Schema DeleteSchema() {
  return {.fields = {{kDeletedPathColumn, "file_path", {TypeKind::kString}, true},
                     {kDeletedPositionColumn, "pos", {TypeKind::kLong}, true}}};
}

}  // namespace

PositionDeleteFile::PositionDeleteFile(const ParquetSettings& settings, OutputFile& output)
    : layout_(DeleteSchema(), settings, {{kDeletedPathColumn, {}}, {kDeletedPositionColumn, {}}}),
      file_(layout_, output, Threading::kOnThisThread) {}

void PositionDeleteFile::Write(const Batch& rows) { file_.Write(layout_.stored.Conform(rows)); }

void PositionDeleteFile::Write(const std::string& data_path, const PositionSet& positions, int64_t data_rows) {
  for (int64_t first = 0; first < data_rows; first += kPositionsInStep) {
    std::vector<int64_t> some = positions.Between(first, first + kPositionsInStep);
    const int64_t count = std::ssize(some);
    if (count == 0) continue;
    arrow::StringBuilder paths;
    for (int64_t row = 0; row < count; ++row) Must(paths.Append(data_path));
    const auto numbers = std::make_shared<arrow::Int64Array>(count, arrow::Buffer::FromVector(std::move(some)));
    file_.Write(arrow::RecordBatch::Make(layout_.stored.arrow_schema(), count, {Must(paths.Finish()), numbers}));
  }
}

DataFile PositionDeleteFile::Finish(const std::string& location, SpecId spec, const Partition& partition) {
  DataFile file = file_.Finish();
  file.content = Content::kPositionDeletes;
  file.path = location;
  file.spec_id = spec;
  file.partition = partition;
  file.referenced_data_file = SoleDataFileOf(file);
  return file;
}

std::optional<std::string> SoleDataFileOf(const DataFile& deletes) {
  if (deletes.referenced_data_file) return deletes.referenced_data_file;
  const ColumnMetrics* paths = deletes.MetricsOf(kDeletedPathColumn);
  return paths != nullptr && paths->lower_bound == paths->upper_bound ? paths->lower_bound : std::nullopt;
}

DataFile WritePositionDeleteFile(FileIo& io, const std::string& location, SpecId spec, const Partition& partition,
                                 BatchSource& rows) {
  const std::unique_ptr<OutputFile> output = io.Create(location);
  PositionDeleteFile file(ReadParquetSettings({}), *output);
  while (const Batch batch = rows.Next()) file.Write(batch);
  DataFile written = file.Finish(location, spec, partition);
  output->Close();
  return written;
}

}  // namespace firn::iceberg
