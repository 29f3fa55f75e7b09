#include "iceberg/ops/scan.h"

#include <atomic>

#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/ops/delete_index.h"
#include "iceberg/ops/pruner.h"
#include "platform/base/error.h"
#include "platform/base/parallel.h"

namespace firn::iceberg {
namespace {

const Snapshot* ChooseSnapshot(const TableMetadata& table, std::optional<SnapshotId> id) {
  if (const SnapshotRef* main = table.FindRef(kMainBranch); !id && main != nullptr) id = main->snapshot_id;
  if (!id) return nullptr;
  const Snapshot* snapshot = table.FindSnapshot(*id);
  if (snapshot == nullptr) Fail(Code::kInvalid, "the table has no snapshot {}", *id);
  return snapshot;
}

DeleteIndex IndexDeletes(FileIo& io, const TableMetadata& table, const std::vector<ManifestFile>& manifests,
                         const Pruner& pruner) {
  std::vector<std::vector<SharedEntry>> found(manifests.size());
  ParallelFor(manifests.size(), [&](size_t i) {
    ReadManifest(io, table, manifests[i], [&](ManifestEntry& entry) {
      if (entry.IsLive() && pruner.MightMatch(entry.file))
        found[i].push_back(std::make_shared<const ManifestEntry>(std::move(entry)));
    });
  });
  DeleteIndex index(table);
  for (std::vector<SharedEntry>& entries : found) {
    for (SharedEntry& entry : entries) index.Add(std::move(entry));
  }
  return index;
}

}  // namespace

ScanPlan PlanScan(FileIo& io, const TableMetadata& table, const ScanOptions& options) {
  const Pruner pruner(table, options.filter);
  const Snapshot* snapshot = ChooseSnapshot(table, options.snapshot);
  ScanPlan plan;
  if (snapshot == nullptr) return plan;

  std::vector<ManifestFile> data_manifests;
  std::vector<ManifestFile> delete_manifests;
  for (ManifestFile& manifest : ReadManifestList(io, *snapshot)) {
    const bool wanted = manifest.MayHaveLiveFiles() && pruner.MightMatch(manifest);
    ++(wanted ? plan.manifests_read : plan.manifests_pruned);
    if (wanted) (manifest.holds_deletes ? delete_manifests : data_manifests).push_back(std::move(manifest));
  }
  const DeleteIndex deletes = IndexDeletes(io, table, delete_manifests, pruner);

  const auto metrics_of = options.keep_all_metrics ? std::nullopt : std::optional(options.filter.Fields());
  std::vector<std::vector<FileTask>> found(data_manifests.size());
  std::atomic<int64_t> pruned = 0;
  ParallelFor(data_manifests.size(), [&](size_t i) {
    int64_t pruned_here = 0;
    const auto visit = [&](ManifestEntry& entry) {
      if (!entry.IsLive()) return;
      if (!pruner.MightMatch(entry.file)) {
        ++pruned_here;
        return;
      }
      std::vector<SharedEntry> applying = deletes.For(entry.file, entry.data_sequence.value_or(0));
      found[i].push_back({std::move(entry), std::move(applying)});
    };
    ReadManifest(io, table, data_manifests[i], visit, metrics_of);
    pruned += pruned_here;
  });
  plan.files_pruned = pruned;

  size_t total = 0;
  for (const std::vector<FileTask>& tasks : found) total += tasks.size();
  plan.tasks.reserve(total);
  for (std::vector<FileTask>& tasks : found)
    std::ranges::move(std::exchange(tasks, {}), std::back_inserter(plan.tasks));
  return plan;
}

}  // namespace firn::iceberg
