#include "iceberg/ops/rebase.h"

#include <set>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/appends.h"
#include "iceberg/ops/history.h"
#include "iceberg/ops/maintenance_mark.h"
#include "iceberg/ops/snapshot_builder.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

bool IsMaintenance(const Snapshot* snapshot) { return snapshot->summary.contains(kMaintenanceMark); }

// A commit to another branch leaves the head as it was, but takes the sequence number and the row ids.
bool IsOvertaken(const TableMetadata& table, const Snapshot& snapshot, const SnapshotRef* head) {
  if (head != nullptr && snapshot.parent_id != head->snapshot_id) return true;
  if (table.format_version > 1 && snapshot.sequence_number.value_or(0) <= table.last_sequence_number) return true;
  return table.format_version > 2 && snapshot.first_row_id.value_or(-1) < table.next_row_id;
}

// On any branch. It looks back no further than the first snapshot that says no.
bool OnlyMaintenanceTookNumbers(const TableMetadata& table, const Snapshot& snapshot) {
  if (table.format_version == 1) return true;
  bool any = false;
  bool all = true;
  table.snapshots.FindLast([&](const Snapshot& other) {
    if (other.sequence_number < snapshot.sequence_number) return true;  // The writer saw it.
    any = true;
    all = IsMaintenance(&other);
    return !all;
  });
  return any && all;
}

// Only a replay has the same time too. Another snapshot that happens to have this id must not pass for stored.
bool IsReplay(const TableMetadata& table, const Appends& appends, const SnapshotRef* head, bool opted_in) {
  const auto is_stored = [&](const Snapshot* sent) {
    const Snapshot* known = table.FindSnapshot(sent->id);
    if (known == nullptr || known->timestamp_ms != sent->timestamp_ms) return false;
    const bool was_rebased = known->parent_id != sent->parent_id || known->sequence_number != sent->sequence_number;
    return opted_in || was_rebased;
  };
  if (!is_stored(appends.snapshots.front()) || table.FindSnapshot(appends.snapshots.back()->id) == nullptr)
    return false;
  return !appends.branch || (head != nullptr && SnapshotsSince(table, head->snapshot_id, appends.snapshots.back()->id));
}

// All requirements but the one that says the branch is still at the first parent. Nothing if the writer knew that it
// was elsewhere, and meant to move it.
std::optional<std::vector<Requirement>> RequirementsOnHead(const Change& change, const Appends& appends,
                                                           const SnapshotRef* head) {
  std::vector<Requirement> requirements = change.requirements;
  for (Requirement& requirement : requirements) {
    auto* ref = std::get_if<AssertRef>(&requirement);
    if (ref == nullptr || head == nullptr || ref->name != appends.branch) continue;
    if (ref->snapshot_id != appends.snapshots.front()->parent_id) return std::nullopt;
    ref->snapshot_id = head->snapshot_id;
  }
  return requirements;
}

// The manifests are a client's, and this runs in the server.
class MemoryLimit {
 public:
  void Count(const DataFile& file, bool whole) {
    bytes_ += sizeof file + file.path.size();
    if (whole) {
      bytes_ += PartitionKey(file.spec_id, file.partition).size() + (file.split_offsets.size() * sizeof(int64_t)) +
                (file.equality_ids.size() * sizeof(FieldId)) + Size(file.key_metadata) +
                Size(file.referenced_data_file);
      for (const ColumnMetrics& column : file.metrics)
        bytes_ += sizeof column + Size(column.lower_bound) + Size(column.upper_bound);
    }
    if (bytes_ > kMaxBytes) Fail(Code::kConflict, "its files take over {} bytes to describe", kMaxBytes);
  }

 private:
  static constexpr size_t kMaxBytes = 256 << 20;
  static size_t Size(const std::optional<std::string>& text) { return text ? text->size() : 0; }

  size_t bytes_ = 0;
};

// An append that merged manifests carries older files too. Taking those could bring back what has since been removed.
std::vector<DataFile> AddedFiles(FileIo& io, const TableMetadata& table, const Snapshot* parent,
                                 const Snapshot& snapshot, MemoryLimit& limit) {
  std::map<std::string, ManifestFile> dropped;
  if (parent != nullptr) {
    for (const ManifestFile& manifest : ReadManifestList(io, *parent)) dropped.emplace(manifest.path, manifest);
  }
  std::vector<DataFile> added;
  std::multiset<std::string> carried;
  for (const ManifestFile& manifest : ReadManifestList(io, snapshot)) {
    if (dropped.erase(manifest.path) > 0) continue;
    ReadManifest(io, table, manifest, [&](ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      const bool is_new = entry.status == EntryStatus::kAdded && entry.snapshot_id == snapshot.id;
      limit.Count(entry.file, is_new);
      if (is_new && entry.file.content == Content::kData &&
          entry.data_sequence.value_or(0) == snapshot.sequence_number.value_or(0)) {
        added.push_back(std::move(entry.file));
      } else {
        carried.insert(entry.file.Identity());
      }
    });
  }
  std::multiset<std::string> to_carry;
  const auto note = [&](const ManifestEntry& entry) {
    limit.Count(entry.file, false);
    if (entry.IsLive()) to_carry.insert(entry.file.Identity());
  };
  for (const auto& [path, manifest] : dropped) ReadManifest(io, table, manifest, note, std::vector<FieldId>());
  if (carried != to_carry) Fail(Code::kConflict, "it does more than add data files");
  return added;
}

// Two writers may add the same existing file, each having seen that the table lacks it.
void CheckFilesAreNew(FileIo& io, const TableMetadata& table, SnapshotId head, std::optional<SnapshotId> base,
                      const std::vector<Edit>& edits) {
  std::set<std::string_view> paths;
  for (const Edit& edit : edits) {
    for (const DataFile& file : edit.added) paths.insert(file.path);
  }
  VisitChangesSince(io, table, head, base, {}, [&](const Snapshot& by, const ManifestEntry& entry) {
    if (!paths.contains(entry.file.path)) return;
    Fail(Code::kConflict, "snapshot {} has already {} {}", by.id, entry.IsLive() ? "brought" : "taken",
         entry.file.path);
  });
}

std::vector<Edit> ReadEdits(FileIo& io, const TableMetadata& table, const Appends& appends, const Snapshot* base,
                            const SnapshotRef* head) {
  const Snapshot& first = *appends.snapshots.front();
  std::vector<Edit> edits;
  try {
    MemoryLimit limit;
    const Snapshot* parent = base;
    for (const Snapshot* snapshot : appends.snapshots) {
      edits.push_back({.added = AddedFiles(io, table, parent, *snapshot, limit), .summary = snapshot->summary});
      parent = snapshot;
    }
    if (head != nullptr) CheckFilesAreNew(io, table, head->snapshot_id, first.parent_id, edits);
  } catch (const Error& error) {
    throw error.Within(fmt::format("snapshot {} is stale and cannot be rebased", first.id), Code::kConflict);
  }
  return edits;
}

// The updates, with each snapshot built anew on the one before.
std::vector<Update> Rebuild(FileIo& io, TableMetadata& table, const Snapshot* parent, std::vector<Update> updates,
                            const std::vector<Edit>& edits) {
  std::vector<std::string> written;
  auto edit = edits.begin();
  for (Update& update : updates) {
    auto* add = std::get_if<AddSnapshot>(&update);
    if (add == nullptr) continue;
    add->snapshot = BuildSnapshotOn(io, table, parent, *edit++, add->snapshot, written);
    parent = &add->snapshot;
    table.last_sequence_number = parent->sequence_number.value_or(0);
    table.next_row_id += parent->added_rows.value_or(0);
  }
  return updates;
}

}  // namespace

std::optional<Change> RebaseAppend(FileIo& io, const TableMetadata& table, const Change& change) {
  const std::optional<Appends> appends = AsAppends(change);
  if (!appends) return std::nullopt;
  const Snapshot& first = *appends->snapshots.front();
  const SnapshotRef* head = appends->branch ? table.FindRef(*appends->branch) : nullptr;
  if (!IsOvertaken(table, first, head) || (head != nullptr && head->is_tag)) return std::nullopt;

  const bool opted_in = EqualsIgnoringCase(property::Text(table.properties, kRebaseAppendsProperty), "true");
  if (table.FindSnapshot(first.id) != nullptr)
    return IsReplay(table, *appends, head, opted_in) ? std::optional(Change()) : std::nullopt;
  if (!opted_in && !OnlyMaintenanceTookNumbers(table, first)) return std::nullopt;

  const Snapshot* base = first.parent_id ? table.FindSnapshot(*first.parent_id) : nullptr;
  if (first.parent_id && base == nullptr) return std::nullopt;
  if (head != nullptr) {
    // After a rollback or a replacement the writer's view is no past of the table, and it has to look again.
    const auto since = SnapshotsSince(table, head->snapshot_id, first.parent_id);
    if (!since || (!opted_in && !std::ranges::all_of(*since, IsMaintenance))) return std::nullopt;
  }
  std::optional<std::vector<Requirement>> requirements = RequirementsOnHead(change, *appends, head);
  if (!requirements) return std::nullopt;
  for (const Requirement& requirement : *requirements) Check(requirement, table);

  // The new files may be of a version, schema or spec that the same change adds.
  TableMetadata evolved = Apply(table, appends->layout_updates, {table.last_updated_ms});
  const std::vector<Edit> edits = ReadEdits(io, evolved, *appends, base, head);
  const Snapshot* onto = head != nullptr ? table.FindSnapshot(head->snapshot_id) : base;
  return Change{std::move(*requirements), Rebuild(io, evolved, onto, change.updates, edits)};
}

}  // namespace firn::iceberg
