#pragma once

#include <memory>
#include <string>

#include "platform/db/database.h"

namespace firn::db {

// Opens or creates the file. Writes that arrive together share one transaction and one sync; reads never wait for them.
std::unique_ptr<Database> OpenSqlite(const std::string& path);

}  // namespace firn::db
