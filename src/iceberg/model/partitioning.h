#pragma once

#include <string>
#include <vector>

#include "iceberg/model/table_metadata.h"
#include "iceberg/model/value.h"

namespace firn::iceberg {

// One value for each field of a spec.
using Partition = std::vector<Value>;

// Null stays null. Fails with kInvalid for an unknown transform, or a result that the type cannot hold.
Value ApplyTransform(const Transform& transform, const Value& value, const Type& source);
Type ResultType(const Transform& transform, const Type& source);

// The fields of a spec's partition struct. A source column is looked up in the current schema and then in older ones,
// since it may have been dropped. The type is `unknown` where it cannot be told.
std::vector<Field> PartitionFields(const TableMetadata& table, const PartitionSpec& spec);

// Such as "day=2020-01-31/city=S%C3%A3o%20Paulo". Only for making paths: nothing reads it back.
std::string PartitionPath(const PartitionSpec& spec, const std::vector<Field>& fields, const Partition& partition);

// Equal exactly when the spec and the values are, for use in maps.
std::string PartitionKey(SpecId spec, const Partition& partition);

// The field in the current schema, or else in the newest that has it; null if none does.
const Field* FindFieldInAnySchema(const TableMetadata& table, FieldId id);

// Whether all its fields, if any, are void.
bool IsUnpartitioned(const PartitionSpec& spec);

}  // namespace firn::iceberg
