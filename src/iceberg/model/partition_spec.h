#pragma once

#include <string>
#include <vector>

#include "iceberg/model/transform.h"

namespace firn::iceberg {

inline constexpr FieldId kFirstPartitionFieldId{1000};
// In a spec that is yet to be added: the table chooses.
inline constexpr FieldId kUnassignedFieldId{-1};

struct PartitionField {
  FieldId id = kUnassignedFieldId;
  FieldId source_id;
  std::string name;
  Transform transform;
  Extras extras;
};

struct PartitionSpec {
  SpecId id;
  std::vector<PartitionField> fields;
  Extras extras;

  // Equal but for the ids of the spec and its fields.
  bool SameAs(const PartitionSpec& other) const;

  // Fails with kInvalid if new data of that schema could not be partitioned this way.
  void Validate(const Schema& schema) const;
};

}  // namespace firn::iceberg
