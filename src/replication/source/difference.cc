#include "replication/source/difference.h"

#include <unordered_map>

namespace firn::replication {
namespace {

using iceberg::SharedList;
using iceberg::Snapshot;
using iceberg::SnapshotId;
using iceberg::SnapshotLogEntry;
using iceberg::StatisticsFile;
using iceberg::TableMetadata;

SharedList<SnapshotLogEntry> LogAfter(SharedList<SnapshotLogEntry> log, const std::optional<SnapshotLogEntry>& last) {
  if (!last) return log;
  log.EraseThroughLast([&](const SnapshotLogEntry& entry) {
    return entry.timestamp_ms < last->timestamp_ms ||
           (entry.timestamp_ms == last->timestamp_ms && entry.snapshot_id == last->snapshot_id);
  });
  return log;
}

template <typename Layout>
SharedList<Layout> Only(const Layout& layout) {
  SharedList<Layout> list;
  list.Append(layout);
  return list;
}

// Without snapshots and statistics.
TableMetadata HeadOf(const TableMetadata& source, const Position& position, const Holdings& holdings,
                     const iceberg::Relocation& paths) {
  if (!source.encryption_keys.empty() || source.properties.contains("encryption.key-id")) {
    Fail(Code::kNotImplemented, "a table with Iceberg's own encryption cannot be replicated");
  }
  TableMetadata head = source;
  head.location = paths.Apply(source.location);
  for (auto& [name, value] : head.properties) {
    if (NamesFolder(name)) value = paths.Find(value).value_or(value);
  }
  head.snapshots = {};
  head.statistics = head.partition_statistics = {};
  head.metadata_log = {};
  head.snapshot_log = LogAfter(source.snapshot_log, holdings.last_logged);
  if (holdings.position && holdings.position->layouts == position.layouts) {
    head.schemas = Only(source.CurrentSchema());
    head.specs = Only(source.DefaultSpec());
    head.sort_orders = Only(source.DefaultSortOrder());
  }
  return head;
}

}  // namespace

Difference Compare(const TableMetadata& source, const Position& position, const Holdings& holdings,
                   const iceberg::Relocation& paths) {
  Difference difference{.delivery = {.position = position, .step = {HeadOf(source, position, holdings, paths)}}};
  Delivery& delivery = difference.delivery;
  std::set<SnapshotId> pointed_at;
  for (const auto& [name, ref] : source.refs) pointed_at.insert(ref.snapshot_id);
  const auto is_wanted = [&](SnapshotId id) { return !holdings.declined.contains(id) || pointed_at.contains(id); };

  std::unordered_map<SnapshotId, const Snapshot*> by_id(source.snapshots.size());
  for (const Snapshot& snapshot : source.snapshots) {
    const bool first = by_id.emplace(snapshot.id, &snapshot).second;
    if (first && !holdings.snapshots.contains(snapshot.id) && is_wanted(snapshot.id))
      difference.snapshots.push_back(&snapshot);
  }
  for (const Snapshot* snapshot : difference.snapshots) {
    const std::optional<SnapshotId> parent = snapshot->parent_id;
    if (parent && holdings.snapshots.contains(*parent) && by_id.contains(*parent))
      difference.bases.push_back(by_id[*parent]);
  }
  for (const SnapshotId id : holdings.declined) {
    if (!by_id.contains(id) || is_wanted(id)) delivery.undeclined.push_back(id);
  }

  std::set<std::string> present;
  const auto find_new = [&](const SharedList<StatisticsFile>& files, std::vector<const StatisticsFile*>& wanted) {
    for (const StatisticsFile& file : files) {
      const std::string& copy = *present.insert(paths.Find(file.path).value_or("")).first;
      const auto held = holdings.statistics.find(copy);
      const bool is_held = held != holdings.statistics.end() && held->second == file.snapshot_id;
      if (!is_held && by_id.contains(file.snapshot_id) && is_wanted(file.snapshot_id)) wanted.push_back(&file);
    }
  };
  find_new(source.statistics, difference.statistics);
  find_new(source.partition_statistics, difference.partition_statistics);
  // Those of a snapshot that only the replica keeps stay with it.
  for (const auto& [path, snapshot] : holdings.statistics) {
    if (by_id.contains(snapshot) && !present.contains(path)) delivery.step.unset_statistics.push_back(path);
  }
  return difference;
}

void NoteDelivery(Holdings& holdings, const Delivery& delivery) {
  const TableMetadata& head = delivery.step.head;
  holdings.position = delivery.position;
  for (const Snapshot& snapshot : head.snapshots) holdings.snapshots.insert(snapshot.id);
  holdings.declined.insert(delivery.declined.begin(), delivery.declined.end());
  for (const SnapshotId id : delivery.undeclined) holdings.declined.erase(id);
  for (const std::string& path : delivery.step.unset_statistics) holdings.statistics.erase(path);
  for (const auto* files : {&head.statistics, &head.partition_statistics}) {
    for (const StatisticsFile& file : *files) holdings.statistics[file.path] = file.snapshot_id;
  }
  if (!head.snapshot_log.empty()) holdings.last_logged = head.snapshot_log.back();
}

}  // namespace firn::replication
