#pragma once

#include "maintenance/subject.h"

// The collector: the only code that erases a warehouse's files.
namespace firn::maintenance {

// Runs shortly after commits: catches the index of references up, and erases metadata files that have left the log.
Outcome FollowCommits(const Subject& subject);

struct RemovalOptions {
  Millis unreferenced_age;  // A file that no snapshot needs becomes noncurrent at this age.
  Millis noncurrent_age;    // It is erased this much later.
  // Somebody asked: files that were once committed, and that no snapshot needs any more, are erased now.
  bool erase_expired_now = false;
};

Outcome RemoveUnreferencedFiles(const Subject& subject, const RemovalOptions& options);

struct PurgeOptions {
  Millis undrop_period;  // For a table or view that a purging drop took.
  Millis staged_age;     // For a staged table in whose warehouse nothing has been written for this long.
  bool now = false;      // Somebody asked: a table that was dropped, with or without purge, goes at once.
};

// Erases the warehouse and the row of a table that is not live, if its time has come.
Outcome Purge(const Subject& subject, const PurgeOptions& options);

}  // namespace firn::maintenance
