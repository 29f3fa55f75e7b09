#pragma once

#include <memory>
#include <string>

#include "platform/db/database.h"

namespace firn::db {

// Opens or creates the file. Writes that arrive together share one transaction and one sync; reads never wait for them.
std::unique_ptr<Database> OpenSqlite(const std::string& path);

// Writes one consistent state of a file that may be in use to a new or empty one, without a sync.
void CopySqlite(const std::string& from, const std::string& to);

// In one transaction, makes the rows of a database of any kind those of a SQLite one with the same migrations.
void CopyRows(Database& sqlite, Database& to);

}  // namespace firn::db
