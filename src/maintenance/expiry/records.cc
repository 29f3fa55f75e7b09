#include "maintenance/expiry/records.h"

#include <arrow/array.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/record_batch.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "iceberg/data/table_reader.h"
#include "iceberg/data/table_writer.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/commit.h"
#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/pruner.h"

namespace firn::maintenance {
namespace {

using iceberg::DataFile;
using iceberg::FileTask;
using iceberg::TypeKind;

constexpr int64_t kMillisPerDay = 86'400'000;
constexpr Millis kRunEvery = std::chrono::hours(24);
// So that a conflict costs little work.
constexpr int64_t kBytesPerCommit = int64_t{1} << 30;

// Values below this have expired. A date has once its whole day has, and a timestamp without a zone counts as UTC.
int64_t Cutoff(const iceberg::Type& type, Instant at) {
  if (type.kind == TypeKind::kDate)
    return std::max<int64_t>(INT32_MIN, iceberg::FloorDivide(EpochMillis(at), kMillisPerDay));
  const iceberg::Int128 units = iceberg::Int128{EpochMillis(at)} * (iceberg::UnitsPerSecond(type) / 1000);
  return static_cast<int64_t>(std::clamp<iceberg::Int128>(units, INT64_MIN, INT64_MAX));
}

class Expirer {
 public:
  Expirer(iceberg::TableHandle& handle, const RecordExpirationOptions& options, const Clock& clock)
      : handle_(handle),
        options_(options),
        clock_(clock),
        table_(handle.Load()),
        column_(ExpirationColumn(table_)),
        cutoff_(Cutoff(column_.type, clock.Now() - options.age)) {}

  Outcome Run(const iceberg::ProgressReport& report) {
    const iceberg::Expression expired{iceberg::Expression::Op::kLess, column_.id, {cutoff_}};
    const iceberg::Pruner pruner(table_, expired);
    const std::vector<FileTask> tasks = iceberg::PlanScan(handle_.files(), table_, {.filter = expired}).tasks;
    for (size_t done = 0; done < tasks.size(); ++done) {
      const auto goes_on = [&] { report("files", done, tasks.size()); };
      goes_on();
      const FileTask& task = tasks[done];
      const int64_t rows = task.data.file.record_count;
      const Tally tally = task.deletes.empty() && pruner.MustMatch(task.data.file) ? Tally{rows, rows} : Count(task);
      if (tally.expired == 0) continue;
      outcome_.rows_removed += tally.expired;
      outcome_.before.Add(task.data.file.size_bytes);
      removed_.push_back(task.data.file);
      if (tally.expired < tally.live) {
        const iceberg::SpecId spec = SpecToRewriteIn(table_, task.data.file.spec_id);
        keeps_specs_ = keeps_specs_ && spec == task.data.file.spec_id;
        partly_expired_[spec].push_back(task);
        bytes_to_write_ += task.data.file.size_bytes;
      }
      if (bytes_to_write_ >= kBytesPerCommit) Commit(goes_on);
    }
    Commit([&] { report("files", tasks.size(), tasks.size()); });
    outcome_.again_at = clock_.Now() + kRunEvery;
    return outcome_;
  }

 private:
  struct Tally {
    int64_t live = 0;
    int64_t expired = 0;
  };

  bool HasExpired(const arrow::Array& times, int64_t row) const {
    return times.IsValid(row) && std::get<int64_t>(iceberg::ValueAt(times, row)) < cutoff_;
  }

  Tally Count(const FileTask& task) const {
    Tally tally;
    const auto rows = iceberg::ReadTasks(handle_.files(), table_, {.fields = {column_}}, {task});
    while (const iceberg::Batch batch = rows->Next()) {
      const std::shared_ptr<arrow::Array> times = batch->column(0);
      tally.live += batch->num_rows();
      for (int64_t row = 0; row < times->length(); ++row) tally.expired += HasExpired(*times, row) ? 1 : 0;
    }
    return tally;
  }

  iceberg::Batch WithoutExpired(const iceberg::Batch& batch) const {
    const std::shared_ptr<arrow::Array> times = batch->GetColumnByName(column_.name);
    arrow::BooleanBuilder stays;
    for (int64_t row = 0; row < times->length(); ++row) iceberg::Must(stays.Append(!HasExpired(*times, row)));
    return iceberg::Must(arrow::compute::Filter(batch, iceberg::Must(stays.Finish()))).record_batch();
  }

  std::vector<DataFile> WriteSurvivors(iceberg::SpecId spec, std::vector<FileTask> tasks,
                                       const std::function<void()>& goes_on) const {
    iceberg::TableMetadata in_that_spec = table_;
    in_that_spec.default_spec_id = spec;
    const iceberg::WriteOptions options{.memory_bytes = options_.memory_bytes,
                                        .with_row_lineage = table_.format_version >= 3};
    iceberg::TableWriter writer(handle_.files(), in_that_spec, options);
    const auto rows = iceberg::ReadTasks(handle_.files(), table_, SchemaToWrite(table_, options), std::move(tasks));
    while (const iceberg::Batch batch = rows->Next()) {
      goes_on();
      writer.Write(WithoutExpired(batch));
    }
    return writer.Finish();
  }

  void Commit(const std::function<void()>& goes_on) {
    bytes_to_write_ = 0;
    if (removed_.empty() || options_.dry_run) return;
    const iceberg::Snapshot& read = *table_.FindSnapshot(table_.FindRef(iceberg::kMainBranch)->snapshot_id);
    // With the number that was read, equality deletes that come meanwhile reach the survivors, and fail nothing.
    iceberg::Edit edit{.read_snapshot = read.id,
                       .removed = std::exchange(removed_, {}),
                       .data_sequence = read.sequence_number.value_or(0),
                       .keeps_specs = std::exchange(keeps_specs_, true),
                       .summary = {{std::string(iceberg::kMaintenanceMark), "record-expiration"}}};
    try {
      for (auto& [spec, tasks] : std::exchange(partly_expired_, {}))
        std::ranges::move(WriteSurvivors(spec, std::move(tasks), goes_on), std::back_inserter(edit.added));
      iceberg::CommitEdit(handle_, edit, clock_);
    } catch (const Error& error) {
      if (error.code() == Code::kOutcomeUnknown) throw;
      for (const DataFile& file : edit.added) handle_.files().Discard(file.path);
      throw;
    }
    for (const DataFile& file : edit.added) outcome_.after.Add(file.size_bytes);
  }

  iceberg::TableHandle& handle_;
  const RecordExpirationOptions& options_;
  const Clock& clock_;
  const iceberg::TableMetadata table_;
  const iceberg::Field& column_;
  const int64_t cutoff_;
  Outcome outcome_;
  // For the next commit.
  std::vector<DataFile> removed_;
  std::map<iceberg::SpecId, std::vector<FileTask>> partly_expired_;  // By the spec of the new files.
  bool keeps_specs_ = true;
  int64_t bytes_to_write_ = 0;
};

}  // namespace

const iceberg::Field& ExpirationColumn(const iceberg::TableMetadata& table) {
  const std::string_view name = iceberg::property::Text(table.properties, kExpirationColumnProperty);
  if (name.empty()) {
    Fail(Code::kInvalid, "record expiration needs the table property {}, naming a timestamp column",
         kExpirationColumnProperty);
  }
  const std::vector<iceberg::Field>& fields = table.CurrentSchema().fields;
  const auto column = std::ranges::find(fields, name, &iceberg::Field::name);
  if (column == fields.end() || (column->type.kind != TypeKind::kDate && !column->type.IsTimestamp())) {
    Fail(Code::kInvalid, "the property {} names \"{}\", which is no top-level timestamp or date column",
         kExpirationColumnProperty, Excerpt(name));
  }
  return *column;
}

Outcome ExpireRecords(iceberg::TableHandle& table, const RecordExpirationOptions& options, const Clock& clock,
                      const iceberg::ProgressReport& report) {
  return Expirer(table, options, clock).Run(report);
}

}  // namespace firn::maintenance
