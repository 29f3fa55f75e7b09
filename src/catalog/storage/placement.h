#pragma once

#include "platform/base/text.h"
#include "platform/db/database.h"
#include "platform/objects/encryption.h"

namespace firn::catalog {

// By the settings of a table or table bucket, unless `own` has others.
objects::Placement PlacementOf(db::Transaction& txn, const std::string& resource_id, const StringMap& own = {});

// Of a warehouse. A staged table has its table bucket's, and an ordinary bucket has none.
objects::Placement PlacementOfBucket(db::Database& database, const std::string& bucket);

}  // namespace firn::catalog
