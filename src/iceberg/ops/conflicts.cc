#include "iceberg/ops/conflicts.h"

#include <unordered_set>

#include "iceberg/model/properties.h"
#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/history.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/snapshot_builder.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// A file that a concurrent snapshot added or removed.
struct Event {
  SharedEntry entry;
  bool preserves_rows;
};

bool AddsAny(const Edit& edit, Content content) {
  return std::ranges::count(edit.added, content, &DataFile::content) > 0;
}

std::vector<Event> EventsSinceRead(FileIo& io, const TableMetadata& table, const Edit& edit, const Snapshot& head) {
  std::vector<FieldId> metrics_of = edit.read_filter.value_or(Expression()).Fields();
  metrics_of.push_back(kDeletedPathColumn);
  std::vector<Event> events;
  VisitChangesSince(io, table, head.id, edit.read_snapshot, metrics_of, [&](const Snapshot& by, ManifestEntry& entry) {
    events.push_back({std::make_shared<const ManifestEntry>(std::move(entry)),
                      property::Text(by.summary, "operation") == "replace"});
  });
  return events;
}

// Files that keep an old sequence number are reached by later equality deletes too, if their spec is the same. Fails if
// the deletes spare rows of another spec, and would reach them in their new files.
bool ReachesTheNewFiles(const TableMetadata& table, const Edit& edit, const DataFile& deletes) {
  if ((!edit.preserves_rows && !edit.data_sequence) || deletes.content != Content::kEqualityDeletes) return false;
  if (edit.keeps_specs || IsUnpartitioned(SpecOf(table, deletes.spec_id))) return true;
  const auto has_its_spec = [&](const DataFile& file) { return file.spec_id == deletes.spec_id; };
  const auto is_spared = [&](const DataFile& file) { return file.content == Content::kData && !has_its_spec(file); };
  if (std::ranges::any_of(edit.added, has_its_spec) && std::ranges::any_of(edit.removed, is_spared))
    Fail(Code::kConflict, "{} was added concurrently, for the spec that rows are moving to", deletes.path);
  return std::ranges::all_of(edit.added, has_its_spec);
}

void CheckFilterIsUntouched(const TableMetadata& table, const Expression& filter, const std::vector<Event>& events) {
  const Pruner pruner(table, filter);
  for (const auto& [entry, preserves_rows] : events) {
    if (preserves_rows || !pruner.MightMatch(entry->file)) continue;
    Fail(Code::kConflict, "{} was {} concurrently, and may change the rows that were read", entry->file.path,
         entry->IsLive() ? "added" : "removed");
  }
}

// Rows that the edit writes anew must not have been deleted meanwhile, or they would come back.
void CheckNoDeleteIsLost(const TableMetadata& table, const Edit& edit, const std::vector<Event>& events) {
  DeleteIndex late(table);
  for (const Event& event : events) {
    const DataFile& file = event.entry->file;
    if (event.entry->IsLive() && file.content != Content::kData && !ReachesTheNewFiles(table, edit, file))
      late.Add(event.entry);
  }
  const auto check = [&](const DataFile& data) {
    if (late.Any(data)) Fail(Code::kConflict, "rows of {} were deleted concurrently", data.path);
  };
  for (const DataFile& file : edit.removed) {
    if (file.content == Content::kData) check(file);
  }
  const bool updates_rows = AddsAny(edit, Content::kData);
  for (const DataFile& file : edit.added) {
    // A vector would also mask late position delete files.
    if (file.content != Content::kPositionDeletes || (!updates_rows && !file.IsVector())) continue;
    if (const auto target = TargetOf(file))
      check({.path = *target, .spec_id = file.spec_id, .partition = file.partition});
  }
}

// Where a position delete file does not say which files it is for, they may be any in its partition.
void CheckPartitionsOfUntargetedDeletes(const Edit& edit, const std::vector<Event>& events) {
  std::unordered_set<std::string> partitions;
  for (const DataFile& file : edit.added) {
    if (file.content == Content::kPositionDeletes && !TargetOf(file))
      partitions.insert(PartitionKey(file.spec_id, file.partition));
  }
  const bool updates_rows = AddsAny(edit, Content::kData);
  for (const Event& event : events) {
    const DataFile& file = event.entry->file;
    const bool harmful =
        file.content == Content::kData ? !event.entry->IsLive() : updates_rows && event.entry->IsLive();
    if (!harmful || partitions.empty()) continue;
    const bool global = file.content == Content::kEqualityDeletes && std::ranges::all_of(file.partition, IsNull);
    if (global || partitions.contains(PartitionKey(file.spec_id, file.partition))) {
      Fail(Code::kConflict, "{} was changed concurrently, in a partition that rows are deleted from", file.path);
    }
  }
}

// A delete file may go only with all the data files that it applies to, unless the edit brings others in its place.
void CheckRemovedDeletesAreSpent(FileIo& io, const TableMetadata& table, const Edit& edit, const Snapshot& head) {
  const bool removes_deletes =
      std::ranges::any_of(edit.removed, [](const auto& file) { return file.content != Content::kData; });
  if (!removes_deletes) return;
  std::unordered_set<std::string> removed;
  for (const DataFile& file : edit.removed) removed.insert(file.Identity());
  std::unordered_set<std::string> replaced;  // Data files, or whole partitions.
  for (const DataFile& file : edit.added) {
    if (file.content == Content::kPositionDeletes)
      replaced.insert(TargetOf(file).value_or(PartitionKey(file.spec_id, file.partition)));
  }
  for (const FileTask& task : PlanScan(io, table, {.snapshot = head.id}).tasks) {
    const DataFile& data = task.data.file;
    if (removed.contains(data.path)) continue;
    for (const SharedEntry& deletes : task.deletes) {
      if (!removed.contains(deletes->file.Identity())) continue;
      const bool has_successor =
          replaced.contains(data.path) || replaced.contains(PartitionKey(data.spec_id, data.partition));
      if (deletes->file.content == Content::kPositionDeletes && has_successor) continue;
      Fail(Code::kConflict, "{} cannot be removed: it still deletes rows of {}", deletes->file.path, data.path);
    }
  }
}

}  // namespace

void CheckNoConflicts(FileIo& io, const TableMetadata& table, const Edit& edit) {
  if (edit.preserves_rows && (!edit.read_snapshot || AddsAny(edit, Content::kEqualityDeletes))) {
    Fail(Code::kInvalid, "a rewrite needs the snapshot that it read, and cannot move equality deletes");
  }
  const Snapshot* head = HeadOf(table, edit.branch);
  const bool depends_on_rows = !edit.removed.empty() || edit.read_filter || AddsAny(edit, Content::kPositionDeletes);
  if (!depends_on_rows || head == nullptr) return;

  const std::vector<Event> events = EventsSinceRead(io, table, edit, *head);
  if (edit.read_filter) CheckFilterIsUntouched(table, *edit.read_filter, events);
  CheckNoDeleteIsLost(table, edit, events);
  CheckPartitionsOfUntargetedDeletes(edit, events);
  CheckRemovedDeletesAreSpent(io, table, edit, *head);
}

}  // namespace firn::iceberg
