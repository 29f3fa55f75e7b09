// Firn's side of the `plan` row.
//   firn_plan TABLE fill COMMITS   appends 1,000 descriptions of files in each commit; the files do not exist
//   firn_plan TABLE plan [VALUE]   prints the seconds taken, then the files that may hold VALUE in the second column

#include "app/config.h"
#include "client/session.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/locations.h"
#include "iceberg/ops/scan.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

constexpr int64_t kFilesPerCommit = 1000;
constexpr int64_t kRowsPerFile = 5000;

// The table has only long columns, and is partitioned by the first.
DataFile DescribeFile(const TableMetadata& table, int64_t number) {
  const int64_t part = number / 100;
  DataFile file{.path = fmt::format("{}/part={}/{}.parquet", DataFolder(table), part, NewUuid()),
                .spec_id = table.default_spec_id,
                .partition = {part},
                .record_count = kRowsPerFile,
                .size_bytes = 300'000 + number,
                .split_offsets = {4}};
  for (const Field& column : table.CurrentSchema().fields) {
    const int64_t lowest = file.metrics.empty() ? part : number * kRowsPerFile;
    const int64_t highest = file.metrics.empty() ? part : lowest + kRowsPerFile - 1;
    file.metrics.push_back({column.id, 30'000 + (number % 977), kRowsPerFile, 0, std::nullopt,
                            ToBytes(lowest, column.type), ToBytes(highest, column.type)});
  }
  return file;
}

void Fill(TableHandle& handle, int64_t commits) {
  const TableMetadata table = handle.Load();
  for (int64_t commit = 0; commit < commits; ++commit) {
    Edit edit;
    for (int64_t i = 0; i < kFilesPerCommit; ++i)
      edit.added.push_back(DescribeFile(table, (commit * kFilesPerCommit) + i));
    CommitEdit(handle, edit, SystemClock());
  }
}

void Plan(TableHandle& handle, std::optional<int64_t> value) {
  const auto start = std::chrono::steady_clock::now();
  const TableMetadata table = handle.Load();
  const FieldId column = table.CurrentSchema().fields.at(1).id;
  const ScanPlan plan =
      PlanScan(handle.files(), table, {.filter = value ? Expression::Equal(column, *value) : Expression()});
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  for (const FileTask& task : plan.tasks) fmt::print("{}\n", task.data.file.path);
}

void Run(const std::vector<std::string>& words) {
  client::Session session(app::ProcessEnvironment());
  const std::unique_ptr<TableHandle> table = session.Open(client::TablePath::Parse(words.at(1)));
  const std::optional<int64_t> number = words.size() > 3 ? ParseInteger(words[3]) : std::nullopt;
  if (words.at(2) == "fill") {
    Fill(*table, number.value());
  } else {
    Plan(*table, number);
  }
}

}  // namespace
}  // namespace firn::iceberg

int main(int count, char** words) {
  try {
    firn::iceberg::Run({words, words + count});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "firn_plan: %s\n", error.what());
    return 1;
  }
}
