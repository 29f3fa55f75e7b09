#include "iceberg/ops/conflicts.h"

#include <unordered_set>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/pruner.h"
#include "iceberg/ops/refs.h"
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

std::vector<const Snapshot*> SnapshotsSince(const TableMetadata& table, const Snapshot& head,
                                            std::optional<SnapshotId> read) {
  std::vector<const Snapshot*> since = Ancestry(table, head.id);
  const auto base = std::ranges::find(since, read, &Snapshot::id);
  if (base == since.end() && (read || since.back()->parent_id)) {
    Fail(Code::kConflict, "the snapshot that was read has since been expired or rolled back");
  }
  since.erase(base, since.end());
  return since;
}

std::vector<Event> EventsIn(FileIo& io, const TableMetadata& table, const std::vector<const Snapshot*>& snapshots,
                            const std::vector<FieldId>& metrics_of) {
  std::vector<Event> events;
  for (const Snapshot* snapshot : snapshots) {
    const bool preserves_rows = property::Text(snapshot->summary, "operation") == "replace";
    const auto note = [&](ManifestEntry& entry) {
      if (entry.snapshot_id != snapshot->id || entry.status == EntryStatus::kExisting) return;
      events.push_back({std::make_shared<const ManifestEntry>(std::move(entry)), preserves_rows});
    };
    for (const ManifestFile& manifest : ReadManifestList(io, *snapshot)) {
      if (manifest.added_snapshot_id == snapshot->id) ReadManifest(io, table, manifest, note, metrics_of);
    }
  }
  return events;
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
    const Content content = event.entry->file.content;
    // A rewrite's files keep an old sequence number, so late equality deletes reach them too.
    const bool still_applies = edit.preserves_rows && content == Content::kEqualityDeletes;
    if (event.entry->IsLive() && content != Content::kData && !still_applies) late.Add(event.entry);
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

  std::vector<FieldId> metrics_of = edit.read_filter.value_or(Expression()).Fields();
  metrics_of.push_back(kDeletedPathColumn);
  const std::vector<Event> events = EventsIn(io, table, SnapshotsSince(table, *head, edit.read_snapshot), metrics_of);
  if (edit.read_filter) CheckFilterIsUntouched(table, *edit.read_filter, events);
  CheckNoDeleteIsLost(table, edit, events);
  CheckPartitionsOfUntargetedDeletes(edit, events);
  CheckRemovedDeletesAreSpent(io, table, edit, *head);
}

}  // namespace firn::iceberg
