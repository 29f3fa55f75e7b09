#pragma once

#include <optional>
#include <string>
#include <vector>

#include "iceberg/data/read/stored_columns.h"
#include "iceberg/model/type.h"
#include "sql/types/type.h"

namespace firn::sql {

// Refuses a type that SQL does not have.
Type SqlTypeOf(const iceberg::Field& field);

// What an absent field of a primitive type holds, unless the partition gives it.
iceberg::Value DefaultOf(const iceberg::Field& field);

// DuckDB text that turns `source`, which is the stored column, into the field's value in the form of its type. Nested
// fields are found by their ids. Nothing if DuckDB might give other values than iceberg/data.
std::optional<std::string> ReadColumn(const iceberg::Field& field, const iceberg::StoredColumn& stored,
                                      const std::string& source, const std::vector<bool>& odd_leaves,
                                      const iceberg::IdentityValues& identity);

}  // namespace firn::sql
