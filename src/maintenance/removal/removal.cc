#include "maintenance/removal/removal.h"

namespace firn::maintenance {

Outcome FollowCommits(const Subject& /*subject*/) { return {}; }
Outcome RemoveUnreferencedFiles(const Subject& /*subject*/, const RemovalOptions& /*options*/) { return {}; }
Outcome Purge(const Subject& /*subject*/, const PurgeOptions& /*options*/) { return {}; }

}  // namespace firn::maintenance
