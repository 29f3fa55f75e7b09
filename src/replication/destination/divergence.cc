#include "replication/destination/divergence.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "iceberg/model/properties.h"

namespace firn::replication {
namespace {

using iceberg::Snapshot;
using iceberg::SnapshotId;

constexpr size_t kMaxSnapshotsNamed = 10;

bool KeepsRows(const Snapshot& snapshot) { return iceberg::property::Text(snapshot.summary, "operation") == "replace"; }

std::string Describe(const Snapshot& snapshot) {
  const auto text = [&](std::string_view key, std::string_view fallback) {
    return Excerpt(iceberg::property::Text(snapshot.summary, key, fallback));
  };
  return fmt::format("snapshot {} ({} at {}, {} rows added)", snapshot.id, text("operation", "a change"),
                     FormatIso8601(FromEpochMillis(snapshot.timestamp_ms)), text("added-records", "no"));
}

// Where main would be without the compactions since the fork.
std::optional<SnapshotId> MainBeforeCompaction(const iceberg::TableMetadata& table, const Position& fork) {
  std::unordered_map<SnapshotId, std::optional<SnapshotId>> parents;
  for (const Snapshot& snapshot : table.snapshots) {
    if (!fork.Covers(snapshot) && KeepsRows(snapshot)) parents.emplace(snapshot.id, snapshot.parent_id);
  }
  const iceberg::SnapshotRef* ref = table.FindRef(iceberg::kMainBranch);
  std::optional<SnapshotId> main = ref != nullptr ? std::optional(ref->snapshot_id) : std::nullopt;
  while (main && parents.contains(*main)) main = parents.extract(*main).mapped();
  return main;
}

}  // namespace

Kinship Relate(const History& ours, const History& theirs) {
  const auto [our, their] = std::ranges::mismatch(ours, theirs, {}, &Promotion::id, &Promotion::id);
  if (our == ours.end()) return their == theirs.end() ? Kinship() : Kinship{Standing::kOlder, their->held};
  if (their == theirs.end()) return {Standing::kNewer, our->held};
  return {Standing::kRivals, std::ranges::min(our->held, their->held, {}, &Position::revision)};
}

std::vector<std::string> ChangesSince(const iceberg::TableMetadata& table, const Position& fork) {
  std::vector<std::string> changes;
  size_t snapshots = 0;
  for (const Snapshot& snapshot : table.snapshots) {
    if (fork.Covers(snapshot) || KeepsRows(snapshot)) continue;
    if (++snapshots <= kMaxSnapshotsNamed) changes.push_back(Describe(snapshot));
  }
  if (snapshots > kMaxSnapshotsNamed)
    changes.push_back(fmt::format("{} more snapshots", snapshots - kMaxSnapshotsNamed));
  if (snapshots == 0 && MainBeforeCompaction(table, fork) != fork.main) {
    changes.emplace_back("a rollback, or changes to rows whose snapshots have expired");
  }
  if (TermsOf(table) != fork.terms) changes.emplace_back("changes to the schema, layout, properties, tags or branches");
  return changes;
}

iceberg::TableMetadata Rewind(iceberg::TableMetadata table, const Position& fork) {
  std::unordered_set<SnapshotId> lost;
  table.snapshots.EraseIf([&](const Snapshot& snapshot) {
    if (!fork.Covers(snapshot)) lost.insert(snapshot.id);
    return lost.contains(snapshot.id);
  });
  const auto of_lost = [&](const auto& item) { return lost.contains(item.snapshot_id); };
  table.statistics.EraseIf(of_lost);
  table.partition_statistics.EraseIf(of_lost);
  table.snapshot_log.EraseIf([&](const auto& entry) { return of_lost(entry) || entry.timestamp_ms > fork.log_ms; });
  table.schemas.EraseIf([&](const iceberg::Schema& schema) { return schema.id > fork.last_schema; });
  table.specs.EraseIf([&](const iceberg::PartitionSpec& spec) { return spec.id > fork.last_spec; });
  table.sort_orders = {};
  return table;
}

}  // namespace firn::replication
