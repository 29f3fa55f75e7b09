#pragma once

#include "maintenance/compaction/compaction.h"
#include "maintenance/subject.h"
#include "platform/jobs/runner.h"

// One compaction on several workers. Each share is a job, and commits by itself.
namespace firn::maintenance::shares {

inline constexpr const char* kJobKind = "compaction-share";

// Returns once all are done. It does those itself that no worker has taken, or that a worker has failed at or left.
std::vector<Outcome> ShareOut(const Subject& subject, const CompactionOptions& options, const std::vector<Share>& all);

void Perform(catalog::Catalog& catalog, const jobs::Attempt& attempt, size_t memory_bytes);

}  // namespace firn::maintenance::shares
