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

// How many small manifests set off a merge in any commit, by the table's properties.
int64_t UsualCountToMerge(const TableMetadata& table);

// Takes out the small manifests of each spec and content that has `enough` of them, unless the table forbids merging.
// Up to `most_spared` of each, which is less than `enough`, stay because they are large beside the rest.
std::vector<ManifestFile> TakeSmallManifests(const TableMetadata& table, std::vector<ManifestFile>& manifests,
                                             int64_t enough, int64_t most_spared = 0);

}  // namespace firn::iceberg
