#include "iceberg/ops/history.h"

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/refs.h"
#include "platform/base/error.h"

namespace firn::iceberg {

std::optional<std::vector<const Snapshot*>> SnapshotsSince(const TableMetadata& table, SnapshotId head,
                                                           std::optional<SnapshotId> base) {
  std::vector<const Snapshot*> line;
  std::optional<SnapshotId> next = head;
  const auto ends_line = [&](const Snapshot& snapshot) {
    if (snapshot.id != next) return false;
    if (snapshot.id == base) return true;
    line.push_back(&snapshot);
    next = snapshot.parent_id;
    return !next && !base;
  };
  if (table.snapshots.FindLast(ends_line) != nullptr) return line;

  // A table from elsewhere may list a parent after its child.
  line = Ancestry(table, head);
  const auto found = std::ranges::find(line, base, &Snapshot::id);
  if (found == line.end() && (base || line.empty() || line.back()->parent_id)) return std::nullopt;
  line.erase(found, line.end());
  return line;
}

void VisitChangesSince(FileIo& io, const TableMetadata& table, SnapshotId head, std::optional<SnapshotId> base,
                       const std::vector<FieldId>& metrics_of,
                       const std::function<void(const Snapshot&, ManifestEntry&)>& visit) {
  const auto since = SnapshotsSince(table, head, base);
  if (!since) Fail(Code::kConflict, "the snapshot that was read has since been expired or rolled back");
  for (const Snapshot* snapshot : *since) {
    const auto visit_own = [&](ManifestEntry& entry) {
      if (entry.snapshot_id == snapshot->id && entry.status != EntryStatus::kExisting) visit(*snapshot, entry);
    };
    for (const ManifestFile& manifest : ReadManifestList(io, *snapshot)) {
      if (manifest.added_snapshot_id == snapshot->id) ReadManifest(io, table, manifest, visit_own, metrics_of);
    }
  }
}

}  // namespace firn::iceberg
