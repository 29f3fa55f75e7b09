#include "iceberg/model/requirement.h"

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Each returns why the requirement does not hold, or nothing.
using Failure = std::optional<std::string>;

Failure Test(const AssertCreate& /*requirement*/, const TableMetadata& table) {
  return table.exists() ? Failure("table already exists") : std::nullopt;
}

Failure Test(const AssertUuid& requirement, const TableMetadata& table) {
  if (EqualsIgnoringCase(requirement.uuid, table.uuid)) return std::nullopt;
  return fmt::format("UUID does not match: expected {} != {}", Excerpt(requirement.uuid), table.uuid);
}

Failure Test(const AssertRef& requirement, const TableMetadata& table) {
  const SnapshotRef* ref = table.FindRef(requirement.name);
  const std::string name = Excerpt(requirement.name);
  const std::optional<SnapshotId>& expected = requirement.snapshot_id;
  if (ref == nullptr) {
    return expected ? Failure(fmt::format("branch or tag {} is missing, expected {}", name, *expected)) : std::nullopt;
  }
  if (!expected) return fmt::format("{} {} was created concurrently", ref->TypeName(), name);
  if (*expected == ref->snapshot_id) return std::nullopt;
  return fmt::format("{} {} has changed: expected id {} != {}", ref->TypeName(), name, *expected, ref->snapshot_id);
}

std::pair<std::string_view, int32_t> NameAndValue(AssertNumber::Of of, const TableMetadata& table) {
  switch (of) {
    case AssertNumber::Of::kLastColumnId:
      return {"last assigned field id", table.last_column_id.value};
    case AssertNumber::Of::kCurrentSchemaId:
      return {"current schema", table.current_schema_id.value};
    case AssertNumber::Of::kLastPartitionId:
      return {"last assigned partition id", table.last_partition_id.value};
    case AssertNumber::Of::kDefaultSpecId:
      return {"default partition spec", table.default_spec_id.value};
    case AssertNumber::Of::kDefaultSortOrderId:
      break;
  }
  return {"default sort order", table.default_sort_order_id.value};
}

Failure Test(const AssertNumber& requirement, const TableMetadata& table) {
  const auto [name, actual] = NameAndValue(requirement.of, table);
  if (actual == requirement.expected) return std::nullopt;
  return fmt::format("{} changed: expected id {} != {}", name, requirement.expected, actual);
}

}  // namespace

void Check(const Requirement& requirement, const TableMetadata& table) {
  const Failure failure = std::visit([&](const auto& one) { return Test(one, table); }, requirement);
  if (failure) Fail(Code::kConflict, "Requirement failed: {}", *failure);
}

}  // namespace firn::iceberg
