#include "replication/source/links.h"

#include <algorithm>
#include <unordered_set>

#include "catalog/state/held_versions.h"
#include "platform/base/random.h"
#include "replication/rule.h"

namespace firn::replication {
namespace {

bool Waits(const Link& link) { return link.trouble != Trouble::kFenced && link.commits_behind > 0; }

// Whether the state lacks one of the snapshots that go, or an entry of the log that goes with them.
bool Misses(const Position& state, const catalog::Landing& landing) {
  std::unordered_set<iceberg::SnapshotId> kept;
  for (const iceberg::Snapshot& snapshot : landing.table_version->metadata.snapshots) kept.insert(snapshot.id);
  const iceberg::TableMetadata& old = landing.old_version->metadata;
  const auto missed = [&](const iceberg::Snapshot& one) { return !kept.contains(one.id) && !state.Covers(one); };
  const auto missed_entry = [&](const iceberg::SnapshotLogEntry& entry) {
    return entry.timestamp_ms > state.log_ms && !kept.contains(entry.snapshot_id);
  };
  return old.snapshots.FindLast(missed) != nullptr || old.snapshot_log.FindLast(missed_entry) != nullptr;
}

}  // namespace

std::string Links::JobKind(const std::string& region) const {
  return peer_regions_.contains(region) ? "replication to " + region : "replication";
}

void Links::Wake(db::Transaction& txn, const Link& link) const {
  jobs::WakeAfresh(txn, {JobKind(link.destination.region), link.id}, clock_.Now());
}

// Deletes the links that the rule no longer has. The others are not stored, and new ones have no commit behind.
std::vector<Link> Links::Match(db::Transaction& txn, const catalog::TableRecord& table) const {
  std::vector<Link> stored = link_rows::Of(txn, table.id);
  std::vector<Link> wanted;
  for (const Target& target : rule_rows::InForce(txn, table).value_or(Rule()).targets) {
    const auto found = std::ranges::find(stored, target.bucket, &Link::destination);
    if (found == stored.end()) {
      wanted.push_back({.id = NewUuid(), .table = table.id, .destination = target.bucket});
    } else {
      wanted.push_back(std::move(*found));
      stored.erase(found);
    }
    wanted.back().measured = target.measured.value_or(true);
  }
  for (const Link& link : stored) link_rows::Delete(txn, link.id);
  if (!stored.empty()) ReleaseVersions(txn, table.id);
  return wanted;
}

bool Links::FollowCommit(db::Transaction& txn, const catalog::TableRecord& table) const {
  std::vector<Link> links = Match(txn, table);
  for (Link& link : links) {
    if (link.commits_behind++ == 0) link.behind_since = clock_.Now();
    link_rows::Store(txn, link);
    // One that is failing comes back by itself.
    if (link.failures == 0) Wake(txn, link);
  }
  return !links.empty();
}

void Links::FollowRule(db::Transaction& txn, const catalog::TableRecord& table) const {
  for (Link& link : Match(txn, table)) {
    // Until it has run, nobody knows what the new rule will meet.
    link.commits_behind = std::max<int64_t>(link.commits_behind, 1);
    link.behind_since = link.behind_since.value_or(clock_.Now());
    link.trouble = Trouble::kNone;
    link.failures = 0;
    link.message.reset();
    link_rows::Store(txn, link);
    Wake(txn, link);
  }
}

void Links::FollowRemoval(db::Transaction& txn, const catalog::Landing& landing) {
  const catalog::TableRecord& table = landing.record;
  const auto needs = [&](const Link& link) { return Waits(link) && Misses(link.copied.value_or(Position()), landing); };
  if (std::ranges::none_of(link_rows::Of(txn, table.id), needs)) return;
  // So each snapshot is held about once, however often expiry runs during an outage.
  const std::optional<std::string> latest = catalog::held_versions::LatestPosition(txn, table.id);
  if (latest && !Misses(Position::Parse(*latest), landing)) return;
  const Position old = Position::Of(*landing.old_version, table.revision - 1);
  catalog::held_versions::Insert(txn, table.id, {old.revision, old.Print(), landing.old_version->json.Flatten()});
}

void Links::ReleaseVersions(db::Transaction& txn, const catalog::TableId& table) {
  int64_t through = INT64_MAX;
  for (const Link& link : link_rows::Of(txn, table)) {
    if (Waits(link)) through = std::min(through, link.copied_revision);
  }
  catalog::held_versions::ReleaseThrough(txn, table, through);
}

}  // namespace firn::replication
