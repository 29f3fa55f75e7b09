#include "iceberg/model/mirror.h"

#include <algorithm>
#include <unordered_map>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using SnapshotsById = std::unordered_map<SnapshotId, const Snapshot*>;

template <typename Layout>
SharedList<Layout> Unite(SharedList<Layout> kept, const SharedList<Layout>& given) {
  for (const Layout& layout : given) {
    const auto same_id = [&](const Layout& other) { return other.id == layout.id; };
    const Layout* old = kept.FindLast(same_id);
    if (old != nullptr && old->SameAs(layout)) continue;
    kept.EraseIf(same_id);
    kept.Append(layout);
  }
  return kept;
}

SharedList<StatisticsFile> Revise(SharedList<StatisticsFile> kept, const SharedList<StatisticsFile>& given,
                                  const std::vector<std::string>& unset) {
  if (given.empty() && unset.empty()) return kept;
  kept.EraseIf([&](const StatisticsFile& old) {
    const auto replaces = [&](const StatisticsFile& file) { return file.snapshot_id == old.snapshot_id; };
    return std::ranges::count(unset, old.path) > 0 || given.FindLast(replaces) != nullptr;
  });
  for (const StatisticsFile& file : given) kept.Append(file);
  return kept;
}

// A gap would send time travel to the wrong snapshot, so the log begins anew after one.
SharedList<SnapshotLogEntry> ExtendLog(SharedList<SnapshotLogEntry> log, const TableMetadata& head,
                                       const SnapshotsById& all) {
  for (SnapshotLogEntry entry : head.snapshot_log) {
    const auto found = all.find(entry.snapshot_id);
    const bool absent = found == all.end();
    if (absent || (found->second->parent_id && !all.contains(*found->second->parent_id))) log = {};
    if (absent) continue;
    if (!log.empty()) entry.timestamp_ms = std::max(entry.timestamp_ms, log.back().timestamp_ms);
    log.Append(std::move(entry));
  }
  return log;
}

}  // namespace

TableMetadata ApplyMirror(const TableMetadata& base, const MirrorStep& step, const CommitStamp& stamp) {
  const TableMetadata& head = step.head;
  TableMetadata table = head;
  table.schemas = Unite(base.schemas, head.schemas);
  table.specs = Unite(base.specs, head.specs);
  table.sort_orders = Unite(base.sort_orders, head.sort_orders);
  table.statistics = Revise(base.statistics, head.statistics, step.unset_statistics);
  table.partition_statistics = Revise(base.partition_statistics, head.partition_statistics, step.unset_statistics);

  table.snapshots = base.snapshots;
  for (const Snapshot& snapshot : head.snapshots) table.snapshots.Append(snapshot);
  SnapshotsById all(table.snapshots.size());
  for (const Snapshot& snapshot : table.snapshots) {
    if (!all.emplace(snapshot.id, &snapshot).second) Fail(Code::kConflict, "snapshot {} exists already", snapshot.id);
  }
  for (const auto& [name, ref] : table.refs) {
    if (all.contains(ref.snapshot_id)) continue;
    Fail(Code::kConflict, "{} points to snapshot {}, which the copy lacks", Excerpt(name), ref.snapshot_id);
  }
  table.snapshot_log = ExtendLog(base.snapshot_log, head, all);

  table.metadata_log = base.metadata_log;
  table.last_updated_ms = base.last_updated_ms;
  table = Apply(table, {}, stamp);
  table.last_updated_ms = std::max(table.last_updated_ms, head.last_updated_ms);
  return table;
}

}  // namespace firn::iceberg
