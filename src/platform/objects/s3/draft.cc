#include "platform/objects/s3/draft.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <array>

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::objects {

void HeldDraft::Spill() {
  if (!file_) {
    const std::string name = NewUuid();
    file_ = spool_.OpenAt(name, O_RDWR | O_CREAT | O_EXCL);
    spool_.RemoveTree(name);
  }
  file_->Write(memory_);
  memory_.clear();
}

void HeldDraft::Append(Source& source) {
  constexpr size_t kMemoryBytes = 1 << 20;
  FIRN_CHECK(hasher_ != nullptr);
  std::array<char, 64 << 10> block;
  while (const size_t count = source.Read(block)) {
    hasher_->Update({block.data(), count});
    memory_.append(block.data(), count);
    info_.size += count;
    if (memory_.size() >= kMemoryBytes) Spill();
  }
}

ObjectInfo& HeldDraft::Seal() {
  if (hasher_) info_.etag = ToHex(md5_ = std::exchange(hasher_, nullptr)->Finish());
  return info_;
}

ObjectInfo HeldDraft::Publish(const Precondition& precondition) {
  Seal();
  if (!file_) {
    publish_({memory_, md5_}, info_, precondition);
    return info_;
  }
  Spill();
  void* start = mmap(nullptr, info_.size, PROT_READ, MAP_SHARED, file_->descriptor(), 0);
  if (start == MAP_FAILED) FailWithErrno("map", file_->path());
  const std::shared_ptr<void> mapping(start, [size = info_.size](void* mapped) { munmap(mapped, size); });
  publish_({{static_cast<const char*>(start), info_.size}, md5_}, info_, precondition);
  return info_;
}

}  // namespace firn::objects
