#include "platform/base/heap.h"

#include <malloc.h>

#include <cstdlib>

#include "platform/base/parallel.h"

namespace firn {

void PrepareHeap() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 1);  // Arrow has no other way to choose.
  mallopt(M_ARENA_MAX, static_cast<int>(CoreCount()));
  // malloc_trim reaches the free end of the first arena only, and by default each other may keep 64 MiB there.
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  // That stops malloc from raising this one by itself, up to this value. Mapping each large block anew is slow.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
}

void ReturnFreeMemory() { malloc_trim(0); }

}  // namespace firn
