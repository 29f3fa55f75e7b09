#include "iceberg/ops/appends.h"

#include "iceberg/model/properties.h"

namespace firn::iceberg {
namespace {

// Each is written again while the table is locked.
constexpr size_t kMaxSnapshots = 1000;

template <typename... Kinds>
bool IsOneOf(const Update& update) {
  return (std::holds_alternative<Kinds>(update) || ...);
}

bool Take(const Snapshot& snapshot, Appends& appends) {
  if (property::Text(snapshot.summary, "operation") != "append" || !snapshot.manifest_list) return false;
  if (!appends.snapshots.empty() && snapshot.parent_id != appends.snapshots.back()->id) return false;
  appends.snapshots.push_back(&snapshot);
  return appends.snapshots.size() <= kMaxSnapshots;
}

bool Take(const SetRef& move, Appends& appends) {
  if (move.ref.is_tag) return true;
  if (std::ranges::count(appends.snapshots, move.ref.snapshot_id, &Snapshot::id) == 0) return false;
  if (!appends.branch) appends.branch = move.name;
  return appends.branch == move.name;
}

bool Take(const Update& update, Appends& appends) {
  if (const auto* add = std::get_if<AddSnapshot>(&update)) return Take(add->snapshot, appends);
  if (const auto* move = std::get_if<SetRef>(&update)) return Take(*move, appends);
  // The snapshots are all written again in one format version.
  const bool upgrades_first = IsOneOf<UpgradeFormatVersion>(update) && appends.snapshots.empty();
  if (upgrades_first ||
      IsOneOf<AddSchema, SetCurrentSchema, AddSpec, SetDefaultSpec, AddSortOrder, SetDefaultSortOrder>(update)) {
    appends.layout_updates.push_back(update);
    return true;
  }
  return IsOneOf<SetProperties, RemoveProperties, SetStatistics, RemoveStatistics>(update);
}

}  // namespace

std::optional<Appends> AsAppends(const Change& change) {
  Appends appends;
  for (const Update& update : change.updates) {
    if (!Take(update, appends)) return std::nullopt;
  }
  return appends.snapshots.empty() ? std::nullopt : std::optional(std::move(appends));
}

}  // namespace firn::iceberg
