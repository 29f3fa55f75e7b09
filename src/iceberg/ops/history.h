#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// The snapshots after `base` on the way to `head`, newest first; without a base, from the start. Nothing if the base
// has been expired or is no ancestor. When it is one, the history before it costs nothing.
std::optional<std::vector<const Snapshot*>> SnapshotsSince(const TableMetadata& table, SnapshotId head,
                                                           std::optional<SnapshotId> base);

// Shows each file that was added or removed after `base` on the way to `head`, with the snapshot that did it.
// Without a base, from the start. Fails with kConflict if the base has been expired or is no ancestor.
void VisitChangesSince(FileIo& io, const TableMetadata& table, SnapshotId head, std::optional<SnapshotId> base,
                       const std::vector<FieldId>& metrics_of,
                       const std::function<void(const Snapshot&, ManifestEntry&)>& visit);

}  // namespace firn::iceberg
