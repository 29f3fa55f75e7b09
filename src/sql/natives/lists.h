#pragma once

#include "sql/natives/adapter.h"

namespace firn::sql::natives {

// How many entries sequence() makes. Fails if the step leads away, or if they are too many.
size_t SequenceLength(Int128 distance, int64_t step);

}  // namespace firn::sql::natives
