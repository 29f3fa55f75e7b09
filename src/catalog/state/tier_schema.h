#pragma once

#include <string_view>

namespace firn::catalog {

inline constexpr std::string_view kTierSchema = R"sql(
)sql";

}  // namespace firn::catalog
