#include "iceberg/data/copy/table_copy.h"

#include <atomic>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/locations.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

// Writes manifests and their lists anew, once the content has been copied. Thread-safe.
class SnapshotCopier {
 public:
  SnapshotCopier(const TableMetadata& table, const CopyRoute& route, const ContentCopier& content, std::string folder)
      : table_(table), route_(route), content_(content), folder_(std::move(folder)) {}

  // An early version 1 snapshot gains a list, without which few engines read it.
  Snapshot Copy(Snapshot snapshot) {
    std::vector<ManifestFile> manifests = ReadManifestList(route_.source, snapshot);
    for (ManifestFile& manifest : manifests) manifest = CopyOnce(manifest);
    snapshot.manifest_list = fmt::format("{}/snap-{}-{}.avro", folder_, snapshot.id, NewUuid());
    snapshot.manifests.clear();
    WriteManifestList(route_.target, table_, snapshot, manifests);
    return snapshot;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<ManifestFile> written;
  };

  // A copy spells out the row ids that it inherited, so a manifest from before an upgrade to version 3 has two.
  Slot& SlotOf(const ManifestFile& manifest) {
    const std::scoped_lock lock(mutex_);
    return slots_[{manifest.path, manifest.first_row_id}];
  }

  ManifestFile CopyOnce(const ManifestFile& manifest) {
    Slot& slot = SlotOf(manifest);
    const std::scoped_lock lock(slot.mutex);
    if (!slot.written) slot.written = Write(manifest);
    ManifestFile copy = *slot.written;
    copy.sequence = manifest.sequence;
    copy.min_sequence = manifest.min_sequence;
    copy.added_snapshot_id = manifest.added_snapshot_id;
    copy.first_row_id = manifest.first_row_id;
    return copy;
  }

  ManifestFile Write(const ManifestFile& manifest) const {
    ManifestWriter writer(route_.target, fmt::format("{}/{}-m0.avro", folder_, NewUuid()), table_, manifest.spec_id,
                          manifest.holds_deletes, manifest.added_snapshot_id);
    ReadManifest(route_.source, table_, manifest, [&](ManifestEntry& entry) {
      content_.Redirect(entry.file);
      writer.Add(entry);
    });
    return writer.Finish();
  }

  const TableMetadata& table_;
  const CopyRoute& route_;
  const ContentCopier& content_;
  const std::string folder_;
  std::mutex mutex_;
  std::map<std::pair<std::string, std::optional<int64_t>>, Slot> slots_;
};

StringMap MapProperties(const StringMap& properties, const PathMap& paths) {
  StringMap mapped;
  for (const auto& [name, value] : properties) {
    const bool is_folder = name.starts_with("write.") && name.ends_with(".path");
    if (const auto kept = is_folder ? paths.Find(value) : value) mapped.emplace(name, *kept);
  }
  return mapped;
}

// They hold no paths.
SharedList<StatisticsFile> CopyStatistics(const SharedList<StatisticsFile>& files, const CopyRoute& route) {
  SharedList<StatisticsFile> copies;
  for (StatisticsFile file : files) {
    file.size_bytes = route.CopyBytes(file.path);
    file.path = route.paths.Apply(file.path);
    copies.Append(std::move(file));
  }
  return copies;
}

}  // namespace

CopiedTable CopyTable(const CopyPlan& plan, const CopyRoute& route, const ProgressReport& report) {
  TableMetadata table = plan.table;
  table.location = route.paths.Apply(table.location);
  table.location.erase(table.location.find_last_not_of('/') + 1);
  table.properties = MapProperties(table.properties, route.paths);
  table.metadata_log = {};

  std::vector<const NeededFile*> files = plan.files;
  std::erase_if(files, [](const NeededFile* file) { return file->role != NeededFile::Role::kContent; });
  ContentCopier content(route);
  std::atomic<int64_t> bytes = 0;
  TransferEach("data and delete files", files.size(), report, [&](size_t i) { bytes += content.Copy(*files[i]); });

  std::vector<Snapshot> snapshots;
  for (const Snapshot& snapshot : std::exchange(table.snapshots, {})) snapshots.push_back(snapshot);
  SnapshotCopier copier(plan.table, route, content, MetadataFolder(table));
  TransferEach("snapshots", snapshots.size(), report, [&](size_t i) { snapshots[i] = copier.Copy(snapshots[i]); });
  for (Snapshot& snapshot : snapshots) table.snapshots.Append(std::move(snapshot));

  table.statistics = CopyStatistics(table.statistics, route);
  table.partition_statistics = CopyStatistics(table.partition_statistics, route);
  return {std::move(table), std::ssize(files), bytes};
}

}  // namespace firn::iceberg
