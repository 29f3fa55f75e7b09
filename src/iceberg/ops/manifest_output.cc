#include "iceberg/ops/manifest_output.h"

#include <algorithm>
#include <set>

#include "iceberg/model/properties.h"
#include "iceberg/ops/locations.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

int64_t TargetBytes(const TableMetadata& table) {
  return property::Integer(table.properties, "commit.manifest.target-size-bytes", 8 << 20);
}

int64_t LiveFiles(const ManifestFile* manifest) {
  return int64_t{manifest->added.files.value_or(0)} + manifest->existing.files.value_or(0);
}

// An entry is copied only into a manifest several times as large, and so only a few times in its life. Copying all at
// each merge would make a history's manifests, and the index of their files, grow as the square of its commits.
void SpareLargest(std::vector<const ManifestFile*>& group, int64_t most_spared) {
  constexpr int64_t kLeastGrowth = 5;
  std::ranges::stable_sort(group, {}, LiveFiles);
  int64_t files = 0;
  for (const ManifestFile* manifest : group) files += LiveFiles(manifest);
  for (; most_spared > 0 && files < kLeastGrowth * LiveFiles(group.back()); --most_spared) {
    files -= LiveFiles(group.back());
    group.pop_back();
  }
}

}  // namespace

ManifestOutput::ManifestOutput(FileIo& io, const TableMetadata& table, SnapshotId snapshot,
                               std::vector<std::string>& written)
    : io_(io),
      table_(table),
      snapshot_(snapshot),
      written_(written),
      name_prefix_(fmt::format("{}/{}-m", MetadataFolder(table), NewUuid())),
      target_bytes_(TargetBytes(table)) {}

void ManifestOutput::Add(const ManifestEntry& entry) {
  const bool deletes = entry.file.content != Content::kData;
  std::unique_ptr<ManifestWriter>& writer = open_[{entry.file.spec_id, deletes}];
  if (writer && writer->size_bytes() >= target_bytes_) finished_.push_back(std::exchange(writer, nullptr)->Finish());
  if (!writer) {
    written_.push_back(fmt::format("{}{}.avro", name_prefix_, written_.size()));
    writer = std::make_unique<ManifestWriter>(io_, written_.back(), table_, entry.file.spec_id, deletes, snapshot_);
  }
  writer->Add(entry);
}

void ManifestOutput::Carry(ManifestEntry entry) {
  entry.status = EntryStatus::kExisting;
  Add(entry);
}

std::vector<ManifestFile> ManifestOutput::Finish() {
  for (const auto& [key, writer] : std::exchange(open_, {})) finished_.push_back(writer->Finish());
  return std::exchange(finished_, {});
}

int64_t UsualCountToMerge(const TableMetadata& table) {
  return std::max<int64_t>(2, property::Integer(table.properties, "commit.manifest.min-count-to-merge", 100));
}

std::vector<ManifestFile> TakeSmallManifests(const TableMetadata& table, std::vector<ManifestFile>& manifests,
                                             int64_t enough, int64_t most_spared) {
  if (!property::Flag(table.properties, "commit.manifest-merge.enabled", true)) return {};
  // One that is half full already would be written again and again for little gain.
  const int64_t half_full = TargetBytes(table) / 2;
  std::map<std::pair<SpecId, bool>, std::vector<const ManifestFile*>> small;
  for (const ManifestFile& manifest : manifests) {
    if (manifest.length_bytes < half_full) small[{manifest.spec_id, manifest.holds_deletes}].push_back(&manifest);
  }
  std::set<const ManifestFile*> merging;
  for (auto& [kind, group] : small) {
    if (std::ssize(group) < enough) continue;
    SpareLargest(group, most_spared);
    merging.insert(group.begin(), group.end());
  }

  std::vector<ManifestFile> taken;
  for (ManifestFile& manifest : std::exchange(manifests, {})) {
    (merging.contains(&manifest) ? taken : manifests).push_back(std::move(manifest));
  }
  return taken;
}

}  // namespace firn::iceberg
