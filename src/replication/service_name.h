#pragma once

#include <string_view>

namespace firn::replication {

// What a replication role must trust, and what manages a replica.
inline constexpr std::string_view kServiceName = "replication.s3tables.amazonaws.com";

}  // namespace firn::replication
