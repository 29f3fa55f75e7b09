#pragma once

#include <span>

#include "iceberg/data/rewrite/outputs.h"

// The two ways from inputs, given as indexes of tasks, to outputs.
namespace firn::iceberg {

// For inputs whose rows all belong in that partition. Gives the number of row groups that it copied.
int64_t PackInputs(const RewriteContext& context, std::span<const size_t> inputs, const Partition& partition,
                   Outputs& outputs);

// By partition, and then in the order of the options.
void SortInputs(const RewriteContext& context, std::span<const size_t> inputs, Outputs& outputs);

}  // namespace firn::iceberg
