#include "platform/objects/local/block_hasher.h"

namespace firn::objects {

BlockHasher::~BlockHasher() {
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

std::span<char> BlockHasher::Borrow() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return unhashed_.size() < kBlocks; });
  return {memory_.get() + (borrowed_++ % kBlocks * kBlockBytes), kBlockBytes};
}

void BlockHasher::Hash(std::string_view filled) {
  if (!thread_.joinable()) {
    if (filled.size() < kBlockBytes) return hasher_.Update(filled);
    thread_ = std::jthread([this] { Work(); });
  }
  const std::scoped_lock lock(mutex_);
  unhashed_.push_back(filled);
  changed_.notify_all();
}

void BlockHasher::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return ended_ || !unhashed_.empty(); });
    if (unhashed_.empty()) return;
    const std::string_view block = unhashed_.front();
    lock.unlock();
    hasher_.Update(block);
    lock.lock();
    unhashed_.pop_front();
    changed_.notify_all();
  }
}

}  // namespace firn::objects
