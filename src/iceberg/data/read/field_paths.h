#pragma once

#include <vector>

#include "iceberg/model/partitioning.h"

namespace firn::iceberg {

// Schema::PathTo, in the schema where FindFieldInAnySchema finds the field.
inline std::vector<const Field*> PathInAnySchema(const TableMetadata& table, FieldId id) {
  const Field* field = FindFieldInAnySchema(table, id);
  for (const Schema& schema : table.schemas) {
    std::vector<const Field*> path = schema.PathTo(id);
    if (!path.empty() && path.back() == field) return path;
  }
  return {};
}

}  // namespace firn::iceberg
