#pragma once

#include <string>
#include <vector>

#include "iceberg/model/file_io.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// A snapshot's manifests, from its list or, for early version 1, from the manifests that it names itself.
// A damaged file fails with kCorrupt and its location.
std::vector<ManifestFile> ReadManifestList(FileIo& io, const Snapshot& snapshot);

// Writes to snapshot.manifest_list. The manifests go in as they are, so their numbers must have been assigned.
// Counts that version 1 left out and later versions require are taken from the manifests themselves.
void WriteManifestList(FileIo& io, const TableMetadata& table, const Snapshot& snapshot,
                       const std::vector<ManifestFile>& manifests);

}  // namespace firn::iceberg
