#pragma once

#include <string>
#include <vector>

#include "platform/db/database.h"

// The statements on `link_lags`: the longest lag in each ten seconds, of the last 1,000 such spans that had commits.
namespace firn::replication::lag_rows {

struct Lag {
  Instant at;
  Millis longest;
};

void Note(db::Transaction& txn, const std::string& link, Lag lag);
// The oldest first.
std::vector<Lag> Of(db::Transaction& txn, const std::string& link);

}  // namespace firn::replication::lag_rows
