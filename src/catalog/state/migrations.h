#pragma once

#include <span>
#include <string_view>

namespace firn::catalog {

// The database's schema, for db::Migrate. A released migration never changes: add another.
std::span<const std::string_view> Migrations();

}  // namespace firn::catalog
