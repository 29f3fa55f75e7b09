#pragma once

#include <string>

#include "platform/base/text.h"
#include "platform/db/database.h"

// The statements on `tags`, by the id of a bucket or table.
namespace firn::catalog::tag_rows {

StringMap Read(db::Transaction& txn, const std::string& resource_id);
// Adds or replaces, within AWS's limits.
void Merge(db::Transaction& txn, const std::string& resource_id, const StringMap& tags);
void Remove(db::Transaction& txn, const std::string& resource_id, const std::string& key);

}  // namespace firn::catalog::tag_rows
