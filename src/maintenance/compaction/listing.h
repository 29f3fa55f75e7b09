#pragma once

#include <functional>
#include <vector>

#include "maintenance/compaction/plan.h"

namespace firn::maintenance {

// All the live files of one snapshot. Data files have no metrics, which would take most of the time and memory.
struct Listing {
  Listing(iceberg::FileIo& io, const iceberg::TableMetadata& table, const iceberg::Snapshot& snapshot);

  // The delete files for which `needs` holds with none of the data files that they apply to.
  using Needs = std::function<bool(const iceberg::FileTask&, const iceberg::ManifestEntry& deletes)>;
  std::vector<iceberg::DataFile> DeadDeletes(const Needs& needs) const;

  std::vector<iceberg::ManifestFile> manifests;
  std::vector<iceberg::FileTask> tasks;
  std::vector<iceberg::ManifestEntry> deletes;
};

// Gives the groups' data files their metrics.
void ReadMetrics(iceberg::FileIo& io, const iceberg::TableMetadata& table,
                 const std::vector<iceberg::ManifestFile>& manifests, std::vector<Group>& groups);

// A vector's own, not that of the file that it shares.
int64_t BytesOf(const iceberg::DataFile& file);

}  // namespace firn::maintenance
