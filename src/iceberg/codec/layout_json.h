#pragma once

#include "iceberg/model/partition_spec.h"
#include "iceberg/model/sort_order.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"

// Partition specs and sort orders.
namespace firn::iceberg {

// A field without an id is left unassigned.
std::vector<PartitionField> ReadPartitionFields(const Json& array);
void WritePartitionFields(JsonWriter& out, const std::vector<PartitionField>& fields);

PartitionSpec ReadSpec(const Json& json);
void WriteSpec(JsonWriter& out, const PartitionSpec& spec);

SortOrder ReadSortOrder(const Json& json);
void WriteSortOrder(JsonWriter& out, const SortOrder& order);

}  // namespace firn::iceberg
