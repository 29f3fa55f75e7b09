#include "iceberg/ops/rebase.h"

#include <set>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/history.h"
#include "iceberg/ops/refs.h"
#include "iceberg/ops/snapshot_builder.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

struct Append {
  const Snapshot& snapshot;
  const std::string& branch;
};

std::optional<Append> AsAppend(const Change& change) {
  if (change.updates.size() != 2) return std::nullopt;
  const auto* add = std::get_if<AddSnapshot>(&change.updates[0]);
  const auto* move = std::get_if<SetRef>(&change.updates[1]);
  if (add == nullptr || move == nullptr || move->ref.is_tag || move->ref.snapshot_id != add->snapshot.id)
    return std::nullopt;
  if (property::Text(add->snapshot.summary, "operation") != "append" || !add->snapshot.manifest_list)
    return std::nullopt;
  return Append{add->snapshot, move->name};
}

// All requirements must hold but the one that says the branch is still at the append's parent.
void CheckOtherRequirements(const TableMetadata& table, const Change& change, const Append& append) {
  for (const Requirement& requirement : change.requirements) {
    const auto* ref = std::get_if<AssertRef>(&requirement);
    const bool waived = ref != nullptr && ref->name == append.branch && ref->snapshot_id == append.snapshot.parent_id;
    if (!waived) Check(requirement, table);
  }
}

// A commit to another branch leaves the head as it was, but takes the sequence number and the row ids.
bool IsOvertaken(const TableMetadata& table, const Snapshot& snapshot, const SnapshotRef* head) {
  if (head != nullptr && snapshot.parent_id != head->snapshot_id) return true;
  if (table.format_version > 1 && snapshot.sequence_number.value_or(0) <= table.last_sequence_number) return true;
  return table.format_version > 2 && snapshot.first_row_id.value_or(-1) < table.next_row_id;
}

// After a rollback or a replacement the writer's view is no past of the table, and it has to look again.
bool BranchGrewFrom(const TableMetadata& table, const SnapshotRef* head, std::optional<SnapshotId> base) {
  if (head == nullptr) return !base;
  const std::vector<const Snapshot*> line = Ancestry(table, head->snapshot_id);
  return !head->is_tag && (base ? std::ranges::count(line, *base, &Snapshot::id) > 0 : !line.back()->parent_id);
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
std::vector<DataFile> AddedFiles(FileIo& io, const TableMetadata& table, const Snapshot& snapshot) {
  std::map<std::string, ManifestFile> dropped;
  if (snapshot.parent_id) {
    for (const ManifestFile& manifest : ReadManifestList(io, *table.FindSnapshot(*snapshot.parent_id)))
      dropped.emplace(manifest.path, manifest);
  }
  MemoryLimit limit;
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
void CheckFilesAreNew(FileIo& io, const TableMetadata& table, SnapshotId head, const Snapshot& snapshot,
                      const std::vector<DataFile>& added) {
  std::set<std::string_view> paths;
  for (const DataFile& file : added) paths.insert(file.path);
  VisitChangesSince(io, table, head, snapshot.parent_id, {}, [&](const Snapshot& by, const ManifestEntry& entry) {
    if (paths.contains(entry.file.path))
      Fail(Code::kConflict, "snapshot {} has already brought {}", by.id, entry.file.path);
  });
}

}  // namespace

std::optional<Change> RebaseAppend(FileIo& io, const TableMetadata& table, const Change& change) {
  const std::optional<Append> append = AsAppend(change);
  if (!append) return std::nullopt;
  const Snapshot& snapshot = append->snapshot;
  const SnapshotRef* head = table.FindRef(append->branch);
  if (const Snapshot* known = table.FindSnapshot(snapshot.id)) {
    // Only a replay has the same time too. Another snapshot that happens to have this id must not pass for stored.
    return known->timestamp_ms == snapshot.timestamp_ms ? std::optional(Change()) : std::nullopt;
  }
  if (!IsOvertaken(table, snapshot, head) || !BranchGrewFrom(table, head, snapshot.parent_id)) return std::nullopt;
  if (head == nullptr && append->branch != kMainBranch) return std::nullopt;
  CheckOtherRequirements(table, change, *append);

  Edit edit{.branch = append->branch, .summary = snapshot.summary};
  try {
    edit.added = AddedFiles(io, table, snapshot);
    if (head != nullptr) CheckFilesAreNew(io, table, head->snapshot_id, snapshot, edit.added);
  } catch (const Error& error) {
    throw error.Within(fmt::format("snapshot {} is stale and cannot be rebased", snapshot.id), Code::kConflict);
  }
  std::vector<std::string> written;
  return BuildSnapshot(io, table, edit, snapshot, written);
}

}  // namespace firn::iceberg
