#pragma once

#include <string>

#include "maintenance/run.h"

namespace firn::cli {

// Such as "compaction: rewrote 20 files (1.2 MB) as 1 file (80.0 kB)", with any note on a line below.
std::string DescribeRun(const maintenance::Run& run, bool dry_run);

}  // namespace firn::cli
