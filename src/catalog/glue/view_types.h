#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/view.h"
#include "platform/base/json.h"

namespace firn::catalog {

// In the summary of a version that SQL made, as a JSON array. Iceberg's schema has fewer types than Trino.
inline constexpr std::string_view kExactTypesKey = "firn.column-types";

// Trino's names for the types of the view's columns. Empty if another engine made the version.
inline std::vector<std::string> ExactTypesOf(const iceberg::ViewVersion& version) {
  const auto stored = version.summary.find(kExactTypesKey);
  if (stored == version.summary.end()) return {};
  const JsonDocument types(stored->second);
  return types.root().As<std::vector<std::string>>();
}

}  // namespace firn::catalog
