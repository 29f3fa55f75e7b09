#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "platform/base/digest.h"

namespace firn::objects {

// Lends out blocks of memory, and hashes each once it is filled. MD5 is the slowest step of an upload, so from the
// first full block on it runs on a thread of its own, a few blocks behind the caller.
class BlockHasher {
 public:
  static constexpr size_t kBlockBytes = 512 << 10;

  explicit BlockHasher(Hasher& hasher) : hasher_(hasher) {}
  // Waits until all is hashed.
  ~BlockHasher();

  std::span<char> Borrow();
  // For the block borrowed last, which stays readable until the next Borrow.
  void Hash(std::string_view filled);

 private:
  static constexpr size_t kBlocks = 6;

  void Work();

  Hasher& hasher_;
  std::unique_ptr<char[]> memory_ = std::make_unique_for_overwrite<char[]>(kBlocks * kBlockBytes);
  size_t borrowed_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string_view> unhashed_;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace firn::objects
