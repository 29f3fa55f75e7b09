#include "platform/base/heap.h"

#include <gtest/gtest.h>
#include <malloc.h>

#include <latch>
#include <string>
#include <thread>
#include <vector>

namespace firn {
namespace {

[[gnu::constructor]] void GiveEveryTestTheServersHeap() { PrepareHeap(); }

TEST(HeapTest, ThreadsKeepLittleOfWhatTheyHaveFreed) {
  constexpr size_t kBlockBytes = 24 << 20;
  constexpr int kThreads = 4;
  ReturnFreeMemory();
  const size_t before = mallinfo2().arena;
  {
    std::latch all_hold_one(kThreads);
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        std::string(kBlockBytes, 'x').shrink_to_fit();  // By default, malloc then expects more of that size.
        [[maybe_unused]] const std::string block(kBlockBytes / 2, 'x');
        all_hold_one.arrive_and_wait();
      });
    }
  }
  ReturnFreeMemory();
  EXPECT_LT(mallinfo2().arena, before + (kBlockBytes / 4));
}

}  // namespace
}  // namespace firn
