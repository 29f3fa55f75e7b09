#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "iceberg/codec/manifest_file.h"

namespace firn::iceberg {

// The new manifests of one attempt at a snapshot. Entries go to one for their spec and content, and on to another at
// the table's target size.
class ManifestOutput {
 public:
  // Each location is added to `written` before anything is written there.
  ManifestOutput(FileIo& io, const TableMetadata& table, SnapshotId snapshot, std::vector<std::string>& written);

  void Add(const ManifestEntry& entry);
  // A live entry of an earlier snapshot, which keeps its numbers.
  void Carry(ManifestEntry entry);

  // Ends the open manifests, and returns all that were written since the last call.
  std::vector<ManifestFile> Finish();

  int64_t target_bytes() const { return target_bytes_; }

 private:
  FileIo& io_;
  const TableMetadata& table_;
  SnapshotId snapshot_;
  std::vector<std::string>& written_;
  const std::string name_prefix_;
  const int64_t target_bytes_;
  std::map<std::pair<SpecId, bool>, std::unique_ptr<ManifestWriter>> open_;
  std::vector<ManifestFile> finished_;
};

// Joins small manifests of the same spec and content once there are many, by the table's commit.manifest properties.
std::vector<ManifestFile> MergeSmallManifests(FileIo& io, const TableMetadata& table,
                                              std::vector<ManifestFile> manifests, ManifestOutput& output);

}  // namespace firn::iceberg
