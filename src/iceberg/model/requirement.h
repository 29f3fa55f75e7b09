#pragma once

#include <optional>
#include <string>
#include <variant>

#include "iceberg/model/table_metadata.h"

namespace firn::iceberg {

struct AssertCreate {};

struct AssertUuid {
  std::string uuid;
};

struct AssertRef {
  std::string name;
  std::optional<SnapshotId> snapshot_id;  // Absent: the ref must not exist.
};

struct AssertNumber {
  enum class Of { kLastColumnId, kCurrentSchemaId, kLastPartitionId, kDefaultSpecId, kDefaultSortOrderId };
  Of of;
  int32_t expected;
};

using Requirement = std::variant<AssertCreate, AssertUuid, AssertRef, AssertNumber>;

// Fails with kConflict, in the words of Iceberg's Java library, which clients and their tests look for.
void Check(const Requirement& requirement, const TableMetadata& table);

}  // namespace firn::iceberg
