#include "platform/base/heap.h"

#include <malloc.h>

#include <cstdlib>

#include "platform/base/parallel.h"

namespace firn {

void ShareHeapAmongThreads() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 1);  // Arrow has no other way to choose.
  mallopt(M_ARENA_MAX, static_cast<int>(CoreCount()));
}

void ReturnFreeMemory() { malloc_trim(0); }

}  // namespace firn
