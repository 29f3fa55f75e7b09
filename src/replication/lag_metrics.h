#pragma once

#include <vector>

#include "platform/base/metrics.h"
#include "platform/db/database.h"

namespace firn::replication {

// For the thousand links that are furthest behind.
std::vector<Metrics::Family> ScrapeLag(db::Database& database, Instant now);

}  // namespace firn::replication
