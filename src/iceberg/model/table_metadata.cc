#include "iceberg/model/table_metadata.h"

#include <set>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

template <typename T, typename IdType>
const T* FindById(const SharedList<T>& list, IdType id) {
  return list.FindLast([id](const T& item) { return item.id == id; });
}

template <typename T, typename IdType>
const T& Require(const SharedList<T>& list, IdType id, std::string_view what) {
  const T* found = FindById(list, id);
  if (found == nullptr) Fail(Code::kInvalid, "the table has no {} with the id {}", what, id);
  return *found;
}

}  // namespace

const Schema* TableMetadata::FindSchema(SchemaId id) const { return FindById(schemas, id); }
const PartitionSpec* TableMetadata::FindSpec(SpecId id) const { return FindById(specs, id); }
const SortOrder* TableMetadata::FindSortOrder(SortOrderId id) const { return FindById(sort_orders, id); }
const Snapshot* TableMetadata::FindSnapshot(SnapshotId id) const { return FindById(snapshots, id); }

const SnapshotRef* TableMetadata::FindRef(std::string_view name) const {
  const auto found = refs.find(name);
  return found == refs.end() ? nullptr : &found->second;
}

const Schema& TableMetadata::CurrentSchema() const { return Require(schemas, current_schema_id, "schema"); }
const PartitionSpec& TableMetadata::DefaultSpec() const { return Require(specs, default_spec_id, "partition spec"); }

const SortOrder& TableMetadata::DefaultSortOrder() const {
  return Require(sort_orders, default_sort_order_id, "sort order");
}

TableMetadata TableMetadata::WithReferencedSnapshotsOnly() const {
  std::set<SnapshotId> referenced;
  for (const auto& [name, ref] : refs) referenced.insert(ref.snapshot_id);
  TableMetadata trimmed = *this;
  trimmed.snapshots.EraseIf([&](const Snapshot& snapshot) { return !referenced.contains(snapshot.id); });
  return trimmed;
}

}  // namespace firn::iceberg
