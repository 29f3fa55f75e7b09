#pragma once

#include <span>
#include <string_view>

#include "platform/db/database.h"

namespace firn::db {

// Brings the database to the last of the migrations, in one transaction. Each is a script of statements that end in
// semicolons, and its version is its place in the list, from 1. A newer database is refused, untouched.
void Migrate(Database& database, std::span<const std::string_view> migrations);

}  // namespace firn::db
