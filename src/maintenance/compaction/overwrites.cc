#include "maintenance/compaction/overwrites.h"

#include <unordered_set>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/model/properties.h"
#include "iceberg/ops/maintenance_mark.h"

namespace firn::maintenance {
namespace {

using iceberg::Snapshot;

constexpr size_t kMaxSnapshotsRead = 100;

bool MayOverwrite(const Snapshot& snapshot) {
  const std::string_view operation = iceberg::property::Text(snapshot.summary, "operation");
  return (operation == "overwrite" || operation == "delete") && !snapshot.summary.contains(iceberg::kMaintenanceMark);
}

// Newest first. The times are those of writers' clocks, and one far ahead must not keep compaction waiting.
std::vector<const Snapshot*> Recent(const iceberg::TableMetadata& table, const Snapshot& head, Instant now) {
  std::vector<const Snapshot*> recent;
  std::optional<iceberg::SnapshotId> next = head.id;
  table.snapshots.FindLast([&](const Snapshot& snapshot) {
    if (snapshot.id != next) return false;
    if (snapshot.timestamp_ms <= EpochMillis(now - RecentOverwrites::kQuietTime)) return true;
    if (MayOverwrite(snapshot) && snapshot.timestamp_ms < EpochMillis(now + RecentOverwrites::kQuietTime))
      recent.push_back(&snapshot);
    next = snapshot.parent_id;
    return recent.size() == kMaxSnapshotsRead;
  });
  return recent;
}

}  // namespace

RecentOverwrites::RecentOverwrites(iceberg::FileIo& io, const iceberg::TableMetadata& table, const Snapshot& head,
                                   Instant now)
    : table_(table), now_(now) {
  for (const Snapshot* snapshot : Recent(table, head, now)) {
    const auto note = [&](const iceberg::ManifestEntry& entry) {
      if (entry.IsLive()) return;
      quiet_at_.try_emplace(iceberg::PartitionKey(entry.file.spec_id, entry.file.partition),
                            FromEpochMillis(snapshot->timestamp_ms) + kQuietTime);
    };
    for (const iceberg::ManifestFile& manifest : iceberg::ReadManifestList(io, *snapshot)) {
      if (manifest.added_snapshot_id == snapshot->id && !manifest.holds_deletes && manifest.deleted.files != 0)
        iceberg::ReadManifest(io, table, manifest, note, std::vector<iceberg::FieldId>());
    }
  }
}

std::optional<Instant> RecentOverwrites::WaitUntil(const Group& group) const {
  const iceberg::DataFile& any = group.tasks.front().data.file;
  const auto quiet_at = quiet_at_.find(iceberg::PartitionKey(any.spec_id, any.partition));
  if (quiet_at == quiet_at_.end() || group.tasks.size() >= kMostFilesWaiting) return std::nullopt;

  std::unordered_set<iceberg::SnapshotId> young;
  table_.snapshots.FindLast([&](const Snapshot& snapshot) {
    const bool is_old = snapshot.timestamp_ms <= EpochMillis(now_ - kLongestWait);
    if (!is_old) young.insert(snapshot.id);
    return is_old;
  });
  int64_t old_less_young = 0;
  for (const iceberg::FileTask& task : group.tasks) {
    old_less_young += young.contains(task.data.snapshot_id) ? -1 : 1;
    for (const iceberg::SharedEntry& deletes : task.deletes)
      old_less_young += young.contains(deletes->snapshot_id) ? -1 : 1;
  }
  return old_less_young > 0 ? std::nullopt : std::optional(quiet_at->second);
}

}  // namespace firn::maintenance
