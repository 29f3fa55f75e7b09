#include "catalog/references/roots.h"

#include <unordered_set>

#include "catalog/warehouse.h"
#include "iceberg/codec/manifest_list_file.h"

namespace firn::catalog {
namespace {

void AddRoots(const iceberg::Snapshot& snapshot, std::vector<Root>& roots) {
  if (snapshot.manifest_list) roots.push_back({Root::Kind::kManifestList, *snapshot.manifest_list, &snapshot});
  for (const std::string& manifest : snapshot.manifests) roots.push_back({Root::Kind::kManifest, manifest, &snapshot});
}

void AddRoots(const iceberg::StatisticsFile& file, std::vector<Root>& roots) {
  roots.push_back({Root::Kind::kStatistics, file.path});
}

}  // namespace

std::vector<Root> RootsOf(const iceberg::TableMetadata& table) {
  std::vector<Root> roots;
  for (const iceberg::Snapshot& snapshot : table.snapshots) AddRoots(snapshot, roots);
  for (const iceberg::StatisticsFile& file : table.statistics) AddRoots(file, roots);
  for (const iceberg::StatisticsFile& file : table.partition_statistics) AddRoots(file, roots);
  return roots;
}

std::vector<Root> RootsAddedBy(const std::vector<iceberg::Update>& updates) {
  std::vector<Root> roots;
  for (const iceberg::Update& update : updates) {
    if (const auto* add = std::get_if<iceberg::AddSnapshot>(&update)) AddRoots(add->snapshot, roots);
    if (const auto* set = std::get_if<iceberg::SetStatistics>(&update)) AddRoots(set->file, roots);
    if (const auto* set = std::get_if<iceberg::SetPartitionStatistics>(&update)) AddRoots(set->file, roots);
  }
  return roots;
}

std::vector<Root> RootsOnlyIn(const iceberg::TableMetadata& table, const iceberg::TableMetadata& other) {
  std::unordered_set<std::string> shared;
  for (Root& root : RootsOf(other)) shared.insert(std::move(root.location));
  std::vector<Root> roots = RootsOf(table);
  std::erase_if(roots, [&](const Root& root) { return shared.contains(root.location); });
  return roots;
}

bool MayRemoveRoots(const std::vector<iceberg::Update>& updates) {
  return std::ranges::any_of(updates, [](const iceberg::Update& update) {
    return std::holds_alternative<iceberg::RemoveSnapshots>(update) ||
           std::holds_alternative<iceberg::SetStatistics>(update) ||
           std::holds_alternative<iceberg::RemoveStatistics>(update) ||
           std::holds_alternative<iceberg::SetPartitionStatistics>(update) ||
           std::holds_alternative<iceberg::RemovePartitionStatistics>(update);
  });
}

std::vector<iceberg::ManifestFile> ManifestsOf(iceberg::FileIo& io, const Root& root) {
  if (root.kind == Root::Kind::kStatistics) return {};
  if (root.kind == Root::Kind::kManifest) return iceberg::ReadManifestList(io, {.manifests = {root.location}});
  if (root.snapshot != nullptr) return iceberg::ReadManifestList(io, *root.snapshot);
  return iceberg::ReadManifestList(io, {.manifest_list = root.location});
}

std::string NormalKey(std::string_view key) {
  std::vector<std::string> segments;
  for (const std::string_view segment : Split(key, '/')) {
    if (segment == "..") {
      if (!segments.empty()) segments.pop_back();
    } else if (!segment.empty() && segment != ".") {
      segments.emplace_back(segment);
    }
  }
  return Join(segments, "/");
}

std::optional<std::string> NormalKeyIn(const std::string& warehouse, std::string_view location) {
  const objects::ObjectPath home = ParseLocation(warehouse);
  // The bucket may follow any scheme, credentials, a host, or the folders of a local path.
  const std::string lower = "/" + AsciiLower(location);
  for (size_t at = lower.find(home.bucket); at != std::string::npos; at = lower.find(home.bucket, at + 1)) {
    const size_t end = at + home.bucket.size();
    if (at == 0 || end == lower.size() || !HasOnly(lower.substr(at - 1, 1), "/@")) continue;
    const size_t slash = lower.find('/', end);
    if (slash != std::string::npos && HasOnly(lower.substr(end, 1), "/.:")) return NormalKey(location.substr(slash));
  }
  if (location.find(":/") != std::string_view::npos) return std::nullopt;
  return NormalKey(home.key + "/" + std::string(location));
}

}  // namespace firn::catalog
