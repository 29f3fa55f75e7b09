#pragma once

#include <cstddef>
#include <functional>

namespace firn {

size_t CoreCount();

// Runs work(0) to work(count - 1) on up to that many threads, the caller's among them. After a failure no more are
// begun, and it is thrown once the others have ended.
void ParallelFor(size_t count, const std::function<void(size_t)>& work, size_t threads = CoreCount());

}  // namespace firn
