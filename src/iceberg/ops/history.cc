#include "iceberg/ops/history.h"

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/refs.h"
#include "platform/base/error.h"

namespace firn::iceberg {

void VisitChangesSince(FileIo& io, const TableMetadata& table, SnapshotId head, std::optional<SnapshotId> base,
                       const std::vector<FieldId>& metrics_of,
                       const std::function<void(const Snapshot&, ManifestEntry&)>& visit) {
  std::vector<const Snapshot*> since = Ancestry(table, head);
  const auto found = std::ranges::find(since, base, &Snapshot::id);
  if (found == since.end() && (base || since.back()->parent_id)) {
    Fail(Code::kConflict, "the snapshot that was read has since been expired or rolled back");
  }
  since.erase(found, since.end());
  for (const Snapshot* snapshot : since) {
    const auto visit_own = [&](ManifestEntry& entry) {
      if (entry.snapshot_id == snapshot->id && entry.status != EntryStatus::kExisting) visit(*snapshot, entry);
    };
    for (const ManifestFile& manifest : ReadManifestList(io, *snapshot)) {
      if (manifest.added_snapshot_id == snapshot->id) ReadManifest(io, table, manifest, visit_own, metrics_of);
    }
  }
}

}  // namespace firn::iceberg
