#pragma once

#include <memory>

#include "app/config.h"
#include "app/data_folder.h"
#include "platform/db/database.h"

namespace firn::app {

// The configured one, migrated.
std::unique_ptr<db::Database> OpenDatabase(const Config& config, const DataFolder& folder);

// Whether anything has been made in it.
bool IsInUse(db::Transaction& txn);

// A database describes the objects of one store, and with another it would seem to have lost them all. The first fails
// with the reason unless the configured store is that one; the second makes it so.
void CheckStoreFits(const Config& config, db::Database& database);
void RecordStore(const Config& config, db::Database& database);
void RecordStore(const Config& config, const std::string& node, db::Transaction& txn);

}  // namespace firn::app
