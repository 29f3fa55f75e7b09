#include "iceberg/ops/refs.h"

#include <unordered_map>

#include "platform/base/clock.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

void CheckRetained(const TableMetadata& table, SnapshotId id) {
  if (table.FindSnapshot(id) == nullptr) Fail(Code::kInvalid, "the table has no snapshot {}", id);
}

const SnapshotRef& ExistingRef(const TableMetadata& table, const std::string& name) {
  const SnapshotRef* ref = table.FindRef(name);
  if (ref == nullptr) Fail(Code::kInvalid, "the table has no branch or tag {}", Excerpt(name));
  return *ref;
}

Change IfUnmoved(const TableMetadata& table, const std::string& name, Update update) {
  const SnapshotRef* ref = table.FindRef(name);
  return {{AssertUuid{table.uuid}, AssertRef{name, ref != nullptr ? std::optional(ref->snapshot_id) : std::nullopt}},
          {std::move(update)}};
}

}  // namespace

std::vector<const Snapshot*> Ancestry(const TableMetadata& table, SnapshotId head) {
  std::unordered_map<SnapshotId, const Snapshot*> unvisited;
  for (const Snapshot& snapshot : table.snapshots) unvisited.emplace(snapshot.id, &snapshot);
  std::vector<const Snapshot*> line;
  // Taking each out as it is visited also ends a circle of parents.
  for (std::optional<SnapshotId> next = head; next && unvisited.contains(*next); next = line.back()->parent_id) {
    line.push_back(unvisited.extract(*next).mapped());
  }
  return line;
}

SnapshotId ResolveSnapshot(const TableMetadata& table, std::string_view id_or_ref) {
  const SnapshotRef* ref = table.FindRef(id_or_ref);
  const std::optional<int64_t> number = ParseInteger(id_or_ref);
  const Snapshot* numbered = number ? table.FindSnapshot(SnapshotId(*number)) : nullptr;
  if (numbered != nullptr) return numbered->id;
  if (ref == nullptr) Fail(Code::kInvalid, "the table has no snapshot, branch or tag {}", Excerpt(id_or_ref));
  return ref->snapshot_id;
}

SnapshotId SnapshotAsOf(const TableMetadata& table, int64_t timestamp_ms) {
  const auto* entry = table.snapshot_log.FindLast([&](const auto& one) { return one.timestamp_ms <= timestamp_ms; });
  if (entry == nullptr || table.FindSnapshot(entry->snapshot_id) == nullptr) {
    Fail(Code::kInvalid, "the table has no snapshot from {} or before", FormatIso8601(FromEpochMillis(timestamp_ms)));
  }
  return entry->snapshot_id;
}

Change RollBack(const TableMetadata& table, const std::string& branch, SnapshotId to) {
  CheckRetained(table, to);
  SnapshotRef ref =
      branch == kMainBranch && table.FindRef(branch) == nullptr ? SnapshotRef() : ExistingRef(table, branch);
  if (ref.is_tag) Fail(Code::kInvalid, "{} is a tag, and only a branch can be moved", Excerpt(branch));
  ref.snapshot_id = to;
  return IfUnmoved(table, branch, SetRef{branch, std::move(ref)});
}

Change CreateRef(const TableMetadata& table, const std::string& name, const SnapshotRef& ref) {
  CheckRetained(table, ref.snapshot_id);
  if (const SnapshotRef* taken = table.FindRef(name))
    Fail(Code::kInvalid, "the {} {} exists already", taken->TypeName(), Excerpt(name));
  return IfUnmoved(table, name, SetRef{name, ref});
}

Change DropRef(const TableMetadata& table, const std::string& name) {
  if (name == kMainBranch) Fail(Code::kInvalid, "the main branch cannot be dropped");
  ExistingRef(table, name);
  return IfUnmoved(table, name, RemoveRef{name});
}

}  // namespace firn::iceberg
