#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "iceberg/model/ids.h"

namespace firn::catalog::grants {

struct RowFilter {
  std::string expression;  // Lake Formation's FilterExpression, as it was given.
  // The columns and structs' fields that it mentions, by the names that they had then. Only the ids count now.
  std::map<std::string, iceberg::FieldId> columns;

  bool operator==(const RowFilter&) const = default;
};

// The part of a table that one grant lets its holder read.
struct Cells {
  std::optional<RowFilter> rows;                         // All, if unset.
  std::optional<std::vector<iceberg::FieldId>> columns;  // Top-level ones. All, if unset.

  bool Shows(iceberg::FieldId column) const { return !columns || std::ranges::count(*columns, column) > 0; }
  bool operator==(const Cells&) const = default;
};

}  // namespace firn::catalog::grants
