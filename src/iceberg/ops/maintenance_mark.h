#pragma once

#include <string_view>

namespace firn::iceberg {

// In the summary of each snapshot that Firn's maintenance makes, with the step's name as its value.
inline constexpr std::string_view kMaintenanceMark = "firn.maintenance";

}  // namespace firn::iceberg
