#pragma once

#include "app/config.h"
#include "platform/objects/local/copy.h"

namespace firn::app {

// Copies an embedded server, which may be running, to a new or empty folder. Its tables are as of one moment.
objects::Copied Backup(const Config& config, const std::string& folder);

// Loads such a copy into a deployment that nothing has used. After a failure it can be run again.
objects::Copied Restore(const Config& config, const std::string& folder);

}  // namespace firn::app
