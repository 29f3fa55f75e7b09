#include "iceberg/data/read/file_bytes.h"

#include <algorithm>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr size_t kWholeFileBytes = 2 << 20;
constexpr size_t kBlockBytes = 1 << 20;
constexpr size_t kMaxBlocks = 64;

}  // namespace

FileBytes::FileBytes(std::shared_ptr<const RandomAccess> file, bool in_blocks)
    : file_(std::move(file)), in_blocks_(in_blocks && file_->size() > kWholeFileBytes && file_->descriptor() < 0) {
  if (file_->size() <= kWholeFileBytes) file_ = std::make_shared<MemoryBytes>(ReadAll(*file_, kWholeFileBytes));
}

void FileBytes::ReadAt(uint64_t offset, std::span<char> into) const {
  if (offset > size() || into.size() > size() - offset) Fail(Code::kCorrupt, "it refers to bytes past its end");
  try {
    if (in_blocks_ && into.size() < kBlockBytes) {
      ReadFromBlocks(offset, into);
    } else if (!into.empty()) {
      file_->ReadAt(offset, into);
    }
  } catch (const Error&) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    throw;
  }
}

void FileBytes::RethrowFailure() const {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

void FileBytes::ReadFromBlocks(uint64_t offset, std::span<char> into) const {
  const std::scoped_lock lock(mutex_);
  while (!into.empty()) {
    const Block& block = BlockAt(offset - (offset % kBlockBytes));
    const size_t copied = block.bytes.copy(into.data(), into.size(), offset - block.offset);
    into = into.subspan(copied);
    offset += copied;
  }
}

const FileBytes::Block& FileBytes::BlockAt(uint64_t offset) const {
  if (const auto found = std::ranges::find(blocks_, offset, &Block::offset); found != blocks_.end()) {
    std::rotate(found, found + 1, blocks_.end());
    return blocks_.back();
  }
  std::string bytes(std::min(kBlockBytes, size() - offset), '\0');
  file_->ReadAt(offset, bytes);
  if (blocks_.size() == kMaxBlocks) blocks_.pop_front();
  return blocks_.emplace_back(offset, std::move(bytes));
}

}  // namespace firn::iceberg
