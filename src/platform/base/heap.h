#pragma once

namespace firn {

// For a process with many more threads than cores, before it starts them or uses Arrow. By default both malloc and
// Arrow's own allocator keep what each thread has freed for that thread, which comes to several times what is in use.
void PrepareHeap();

// Gives the kernel what has been freed in the middle of the heap. It takes milliseconds.
void ReturnFreeMemory();

}  // namespace firn
