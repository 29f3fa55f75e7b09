#include "ingest/writer/table_sink.h"

#include <cstring>

#include "iceberg/data/table_writer.h"
#include "iceberg/ops/snapshot_builder.h"
#include "ingest/files/column_builder.h"
#include "ingest/writer/earlier_rows.h"
#include "platform/base/random.h"

namespace firn::ingest {
namespace {

constexpr size_t kWriterBytes = 64 << 20;

class DataFiles {
 public:
  DataFiles(iceberg::FileIo& io, const iceberg::TableMetadata& table)
      : row_{.type = {.kind = iceberg::TypeKind::kStruct, .fields = table.CurrentSchema().fields}, .required = true},
        writer_(io, table, {.memory_bytes = kWriterBytes}) {}

  void Add(std::string_view row) {
    constexpr int64_t kBatchRows = 16'384;
    constexpr size_t kBatchBytes = 4 << 20;
    if (!rows_) rows_ = std::make_unique<ColumnBuilder>(row_);
    cells::AppendRow(*rows_, row);
    // Nulls past a row's end take room too.
    bytes_ += row.size() + (row_.type.fields.size() * sizeof(int64_t));
    if (rows_->length() == kBatchRows || bytes_ > kBatchBytes) WriteBatch();
  }

  std::vector<iceberg::DataFile> Finish() {
    if (rows_) WriteBatch();
    return writer_.Finish();
  }

 private:
  void WriteBatch() {
    writer_.Write(std::exchange(rows_, nullptr)->FinishBatch());
    bytes_ = 0;
  }

  const iceberg::Field row_;
  iceberg::TableWriter writer_;
  std::unique_ptr<ColumnBuilder> rows_;
  size_t bytes_ = 0;
};

iceberg::SnapshotId NewSnapshotId() {
  int64_t number = 0;
  std::memcpy(&number, RandomBytes(sizeof number).data(), sizeof number);
  return iceberg::SnapshotId((number & INT64_MAX) | 1);
}

std::optional<iceberg::SnapshotId> HeadOf(const iceberg::TableMetadata& table) {
  const iceberg::SnapshotRef* main = table.FindRef(iceberg::kMainBranch);
  return main != nullptr ? std::optional(main->snapshot_id) : std::nullopt;
}

}  // namespace

TableSink::TableSink(catalog::Catalog& catalog, catalog::TableRecord table, const std::string& scratch)
    : catalog_(catalog),
      record_(std::move(table)),
      scratch_(scratch),
      files_(catalog.context.store, record_),
      draft_(catalog.versions.Current(record_)->metadata),
      staged_(files_, scratch),
      spilled_(scratch) {
  SetKey({});
}

// What cannot be removed now is only an unreferenced file.
TableSink::~TableSink() {
  try {
    for (const std::string& location : written_) files_.Discard(location);
  } catch (const Error&) {
    return;
  }
}

void TableSink::SetKey(std::vector<size_t> columns) {
  std::ranges::sort(columns);
  key_columns_ = std::move(columns);
  key_ = {};
  for (const size_t column : key_columns_) key_.fields.push_back(draft_.schema().fields.at(column));
  stored_ = std::make_unique<KeyIndex>(files_, scratch_);
  indexed_head_.reset();
}

KeyHash TableSink::KeyOf(std::string_view row) {
  key_cells_.clear();
  size_t next = 0;
  for (const size_t column : key_columns_) {
    for (; next < column; ++next) cells::Take(row);
    key_cells_ += cells::Take(row);
    ++next;
  }
  return KeyHash::Of(key_cells_);
}

void TableSink::Replace(std::string_view old, std::string_view row) {
  const KeyHash key = KeyOf(row);
  buffer_.Replace(old.data() == row.data() ? key : KeyOf(old), row, key, draft_.schema());
}

void TableSink::Truncate() {
  buffer_.Clear();
  for (const iceberg::DataFile& file : std::exchange(added_, {})) files_.Discard(file.path);
  written_.clear();
  staged_.Follow({});
  removals_.clear();
  for (const KeyRun& run : std::exchange(spills_, {})) spilled_.Free(run);
  truncates_ = true;
}

bool TableSink::HasChanges() const {
  return !buffer_.empty() || truncates_ || !added_.empty() || !removals_.empty() || draft_.HasChanges();
}

void TableSink::IndexStored(const iceberg::TableMetadata& table) {
  if (HeadOf(table) == indexed_head_) return;
  stored_->Follow(iceberg::PlanScan(files_, table).tasks);
  stored_->Complete(table, key_);
  indexed_head_ = HeadOf(table);
}

// A row that this commit has written is newer than a stored one.
void TableSink::Complete(std::vector<ChangeBuffer::Incomplete> rows,
                         const std::function<void(std::string_view)>& visit) {
  const iceberg::TableMetadata& table = draft_.Settle();
  EarlierRows earlier(std::move(rows));
  staged_.Complete(table, key_);
  earlier.FindIn(staged_);
  const catalog::Pin pin = catalog_.pins.Hold(record_);
  if (!truncates_) {
    IndexStored(pin.version->metadata);
    earlier.FindIn(*stored_);
  }
  if (!earlier.FoundAll())
    throw LostRow(fmt::format("{} lacks a row that the source has updated", record_.name.ToString()));
  earlier.Complete(files_, table, visit);
}

void TableSink::NoteRemovals(std::vector<Keyed> removals) {
  if (removals.empty()) return;
  staged_.Complete(draft_.Settle(), key_);
  staged_.Remove(removals);
  if (truncates_) return;
  if (!removals_.empty()) spills_.push_back(spilled_.Add(removals_));
  removals_ = std::move(removals);
}

void TableSink::Flush() {
  if (buffer_.empty()) return;
  DataFiles output(files_, draft_.Settle());
  const auto write = [&](std::string_view row) { output.Add(row); };
  if (auto incomplete = buffer_.VisitRows(write); !incomplete.empty()) Complete(std::move(incomplete), write);
  NoteRemovals(buffer_.Removals());
  buffer_.Clear();
  for (iceberg::DataFile& file : output.Finish()) {
    written_.push_back(file.path);
    staged_.Add(file);
    added_.push_back(std::move(file));
  }
}

void TableSink::Prepare() {
  Flush();
  if (!removals_.empty()) IndexStored(catalog_.pins.Hold(record_).version->metadata);
}

iceberg::Edit TableSink::MakeEdit(const iceberg::TableMetadata& table) {
  iceberg::Edit edit{.read_snapshot = HeadOf(table), .added = std::exchange(added_, {})};
  std::vector<iceberg::RowDeletes> deletes = staged_.TakeRemoved();
  staged_.Follow({});
  if (std::exchange(truncates_, false)) {
    std::set<std::string> seen;
    for (const iceberg::FileTask& task : iceberg::PlanScan(files_, table).tasks) {
      edit.removed.push_back(task.data.file);
      for (const iceberg::SharedEntry& entry : task.deletes) {
        if (seen.insert(entry->file.Identity()).second) edit.removed.push_back(entry->file);
      }
    }
  } else if (!removals_.empty()) {
    IndexStored(table);
    for (const KeyRun& run : std::exchange(spills_, {})) {
      std::vector<Keyed> removals = spilled_.Read(run);
      stored_->Remove(removals);
      spilled_.Free(run);
    }
    stored_->Remove(removals_);
    removals_ = {};
    std::ranges::move(stored_->TakeRemoved(), std::back_inserter(deletes));
  }
  const size_t data_files = edit.added.size();
  if (!deletes.empty()) iceberg::AddRowDeletes(files_, table, deletes, edit);
  for (size_t i = data_files; i < edit.added.size(); ++i) written_.push_back(edit.added[i].path);
  return edit;
}

// Rows are found under the lock, so no compaction can come between that and the commit.
iceberg::Change TableSink::Decide(const catalog::TableRecord& locked) {
  iceberg::Change change{.updates = draft_.Rebase(catalog_.versions.Current(locked)->metadata)};
  const iceberg::TableMetadata& table = draft_.Settle();
  const iceberg::Edit edit = MakeEdit(table);
  if (edit.added.empty() && edit.removed.empty()) return change;
  const iceberg::Snapshot seed{.id = NewSnapshotId(),
                               .timestamp_ms = EpochMillis(catalog_.context.clock.Now()),
                               .schema_id = table.current_schema_id};
  iceberg::Change rows = iceberg::BuildSnapshot(files_, table, edit, seed, written_);
  std::ranges::move(rows.updates, std::back_inserter(change.updates));
  return change;
}

}  // namespace firn::ingest
