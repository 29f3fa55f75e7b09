#include "maintenance/compaction/listing.h"

#include <unordered_map>
#include <unordered_set>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "platform/base/parallel.h"

namespace firn::maintenance {

using iceberg::DataFile;
using iceberg::ManifestEntry;
using iceberg::ManifestFile;

Listing::Listing(iceberg::FileIo& io, const iceberg::TableMetadata& table, const iceberg::Snapshot& snapshot)
    : manifests(iceberg::ReadManifestList(io, snapshot)),
      tasks(iceberg::PlanScan(io, table, {.snapshot = snapshot.id}).tasks) {
  std::erase_if(manifests, [](const ManifestFile& manifest) { return !manifest.MayHaveLiveFiles(); });
  const auto take = [this](ManifestEntry& entry) {
    if (entry.IsLive()) deletes.push_back(std::move(entry));
  };
  for (const ManifestFile& manifest : manifests) {
    if (manifest.holds_deletes) iceberg::ReadManifest(io, table, manifest, take, std::vector<iceberg::FieldId>());
  }
}

std::vector<DataFile> Listing::DeadDeletes(const Needs& needs) const {
  std::unordered_set<const ManifestEntry*> entries;
  std::unordered_set<std::string> needed;
  for (const iceberg::FileTask& task : tasks) {
    for (const iceberg::SharedEntry& entry : task.deletes) {
      if (!entries.contains(entry.get()) && needs(task, *entry)) {
        entries.insert(entry.get());
        needed.insert(entry->file.Identity());
      }
    }
  }
  std::vector<DataFile> dead;
  for (const ManifestEntry& entry : deletes) {
    if (!needed.contains(entry.file.Identity())) dead.push_back(entry.file);
  }
  return dead;
}

void ReadMetrics(iceberg::FileIo& io, const iceberg::TableMetadata& table, const std::vector<ManifestFile>& manifests,
                 std::vector<Group>& groups) {
  std::unordered_map<std::string_view, DataFile*> wanted;
  for (Group& group : groups) {
    for (iceberg::FileTask& task : group.tasks) wanted.emplace(task.data.file.path, &task.data.file);
  }
  std::mutex mutex;  // A faulty table can list a file in two manifests.
  const auto take = [&](ManifestEntry& entry) {
    const auto found = wanted.find(entry.file.path);
    if (found == wanted.end() || !entry.IsLive()) return;
    const std::scoped_lock lock(mutex);
    found->second->metrics = std::move(entry.file.metrics);
  };
  ParallelFor(manifests.size(), [&](size_t i) {
    if (!manifests[i].holds_deletes) iceberg::ReadManifest(io, table, manifests[i], take);
  });
}

int64_t BytesOf(const DataFile& file) {
  return file.IsVector() ? file.content_size_bytes.value_or(0) : file.size_bytes;
}

}  // namespace firn::maintenance
