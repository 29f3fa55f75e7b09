#include "maintenance/expiry/snapshots.h"

#include <unordered_map>
#include <unordered_set>

#include "iceberg/model/bounded_property.h"
#include "iceberg/ops/maintenance_mark.h"
#include "platform/base/error.h"

namespace firn::maintenance {
namespace {

namespace property = iceberg::property;
using iceberg::Snapshot;
using iceberg::SnapshotRef;

// A reader or writer that began on a snapshot has this long to end, counted from when another took its place.
constexpr Millis kTimeToFinish = std::chrono::hours(1);
// Longer ages mean "never", and would overflow.
constexpr int64_t kForeverMs = int64_t{1} << 53;

class Planner {
 public:
  Planner(const iceberg::TableMetadata& table, const ExpiryOptions& options, Instant now)
      : table_(table),
        now_ms_(EpochMillis(now)),
        spare_ms_(options.age_was_asked_for ? 0 : kTimeToFinish.count()),
        max_age_ms_(options.age_was_asked_for
                        ? options.max_age.count()
                        : property::AtLeast(0, table.properties, "history.expire.max-snapshot-age-ms",
                                            options.max_age.count())),
        min_count_(
            property::AtLeast(1, table.properties, "history.expire.min-snapshots-to-keep", options.min_snapshots)),
        max_count_(property::AtLeast(1, table.properties, kMaxSnapshotsProperty, INT64_MAX)),
        max_ref_age_ms_(property::AtLeast(1, table.properties, "history.expire.max-ref-age-ms", kForeverMs)) {
    for (const Snapshot& snapshot : table.snapshots) by_id_.emplace(snapshot.id.value, &snapshot);
  }

  Expiry Plan() {
    for (const auto& [name, ref] : table_.refs) KeepFor(name, ref);
    // One that was staged or rolled back is kept for its age alone.
    for (const Snapshot& snapshot : table_.snapshots) {
      if (!in_a_branch_.contains(snapshot.id.value) && IsYoung(snapshot.timestamp_ms, max_age_ms_)) Keep(snapshot);
    }
    KeepThoseLatelyRolledBack();

    iceberg::RemoveSnapshots removal;
    for (const Snapshot& snapshot : table_.snapshots) {
      if (!kept_.contains(snapshot.id.value)) removal.ids.push_back(snapshot.id);
    }
    expiry_.outcome.snapshots_removed = std::ssize(removal.ids);
    if (!removal.ids.empty()) expiry_.change.updates.emplace_back(std::move(removal));
    return std::move(expiry_);
  }

 private:
  const Snapshot* Find(std::optional<iceberg::SnapshotId> id) const {
    const auto found = id ? by_id_.find(id->value) : by_id_.end();
    return found == by_id_.end() ? nullptr : found->second;
  }

  void Keep(const Snapshot& snapshot) { kept_.insert(snapshot.id.value); }

  // If so, expiry comes back when it no longer is.
  bool IsYoung(int64_t since_ms, int64_t age_ms) {
    if (age_ms >= kForeverMs) return true;
    // A writer's clock may be ahead, and then an age of zero must still mean everything.
    if (age_ms == 0) return false;
    const int64_t end_ms = std::clamp(since_ms, -kForeverMs, kForeverMs) + age_ms;
    if (end_ms <= now_ms_) return false;
    expiry_.outcome.ComeBackBy(FromEpochMillis(end_ms));
    return true;
  }

  void KeepFor(const std::string& name, const SnapshotRef& ref) {
    const Snapshot* head = Find(ref.snapshot_id);
    if (head == nullptr) return;
    if (name != iceberg::kMainBranch && !IsYoung(head->timestamp_ms, ref.max_ref_age_ms.value_or(max_ref_age_ms_))) {
      expiry_.change.updates.emplace_back(iceberg::RemoveRef{name});
      return;
    }
    Keep(*head);
    if (!ref.is_tag) KeepAncestors(*head, ref);
  }

  void KeepAncestors(const Snapshot& head, const SnapshotRef& branch) {
    const int64_t min_count = branch.min_snapshots_to_keep ? *branch.min_snapshots_to_keep : min_count_;
    const int64_t max_age_ms = branch.max_snapshot_age_ms.value_or(max_age_ms_);
    bool keeping = true;
    int64_t count = 1;
    in_a_branch_.insert(head.id.value);
    // The count also ends a cycle of parents.
    for (const Snapshot *child = &head, *parent = Find(head.parent_id); parent != nullptr && count < std::ssize(by_id_);
         child = parent, parent = Find(parent->parent_id), ++count) {
      in_a_branch_.insert(parent->id.value);
      const bool under_cap = count < max_count_;
      // Maintenance alone must not push a writer's base over the cap.
      const bool may_be_spared = under_cap || child->summary.contains(iceberg::kMaintenanceMark);
      keeping = keeping && (count < min_count || (under_cap && IsYoung(parent->timestamp_ms, max_age_ms)) ||
                            (may_be_spared && IsYoung(child->timestamp_ms, spare_ms_)));
      if (keeping) Keep(*parent);
    }
  }

  // This leaves time to undo a rollback, too.
  void KeepThoseLatelyRolledBack() {
    const Snapshot* before = nullptr;
    for (const iceberg::SnapshotLogEntry& entry : table_.snapshot_log) {
      const bool left_behind = before != nullptr && !in_a_branch_.contains(before->id.value);
      if (left_behind && IsYoung(entry.timestamp_ms, spare_ms_)) Keep(*before);
      before = Find(entry.snapshot_id);
    }
  }

  const iceberg::TableMetadata& table_;
  const int64_t now_ms_;
  const int64_t spare_ms_;
  const int64_t max_age_ms_;
  const int64_t min_count_;
  const int64_t max_count_;
  const int64_t max_ref_age_ms_;
  std::unordered_map<int64_t, const Snapshot*> by_id_;
  std::unordered_set<int64_t> in_a_branch_;
  std::unordered_set<int64_t> kept_;
  Expiry expiry_;
};

}  // namespace

Expiry PlanExpiry(const iceberg::TableMetadata& table, const ExpiryOptions& options, Instant now) {
  if (!property::Flag(table.properties, "gc.enabled", true)) {
    return {.outcome = {.note = "No snapshot expires, because the property gc.enabled is false."}};
  }
  return Planner(table, options, now).Plan();
}

}  // namespace firn::maintenance
