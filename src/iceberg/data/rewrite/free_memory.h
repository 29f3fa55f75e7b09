#pragma once

#include <arrow/memory_pool.h>
#include <malloc.h>

namespace firn::iceberg {

// Both allocators keep what a thread has freed for that thread. Large buffers pass between many threads here, so
// without this the process would hold twice what it uses.
inline void ReturnFreeMemory() {
  arrow::default_memory_pool()->ReleaseUnused();
  malloc_trim(0);
}

}  // namespace firn::iceberg
