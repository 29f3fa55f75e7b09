#include "platform/objects/s3/cache.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "platform/base/error.h"
#include "platform/base/random.h"

namespace firn::objects {
namespace {

constexpr size_t kMaxEntries = 4096;  // Each has an open file.
constexpr uint64_t kMostBlocksAtOnce = 32;
constexpr uint64_t kSmallBytes = 32 << 20;

class NoRoom : public Error {
 public:
  NoRoom() : Error(Code::kStorageFull, "the cache has no room") {}
};

uint64_t BlocksIn(uint64_t bytes) { return (bytes + BlockCache::kBlockBytes - 1) / BlockCache::kBlockBytes; }

}  // namespace

struct BlockCache::Entry final : RandomAccess {
  Entry(const Origin& origin, const File& folder)
      : name(origin.name),
        version(origin.version),
        whole_bytes(origin.size),
        file(folder.OpenAt(file_name, O_RDWR | O_CREAT | O_EXCL)),
        present(BlocksIn(origin.size)) {}

  uint64_t size() const override { return whole_bytes; }
  void ReadAt(uint64_t offset, std::span<char> into) const override { file.ReadAt(offset, into); }
  int descriptor() const override { return file.descriptor(); }

  const std::string name;
  const std::string version;
  const uint64_t whole_bytes;
  const std::string file_name = NewUuid();
  const File file;
  std::vector<std::atomic<bool>> present;
  std::atomic<uint64_t> read_bytes = 0;
  // These two are under the cache's lock.
  uint64_t bytes = 0;
  bool dropped = false;
};

BlockCache::BlockCache(const std::string& folder, uint64_t budget_bytes)
    : folder_(File::EnsureFolder(folder)), budget_bytes_(budget_bytes) {
  for (const FolderEntry& entry : folder_.Entries()) {
    if (IsUuid(entry.name)) folder_.RemoveTree(entry.name);
  }
}

void BlockCache::Drop(Entries::iterator place) {
  Entry& entry = **place;
  unlinkat(folder_.descriptor(), entry.file_name.c_str(), 0);
  bytes_ -= entry.bytes;
  entry.dropped = true;
  by_name_.erase(entry.name);
  entries_.erase(place);
}

void BlockCache::Forget(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_name_.find(name); found != by_name_.end()) Drop(found->second);
}

std::shared_ptr<BlockCache::Entry> BlockCache::Find(const Origin& origin) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_name_.find(origin.name); found != by_name_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    if (entries_.front()->version == origin.version) return entries_.front();
    Drop(entries_.begin());
  }
  if (entries_.size() == kMaxEntries) Drop(std::prev(entries_.end()));
  try {
    entries_.push_front(std::make_shared<Entry>(origin, folder_));
  } catch (const Error&) {
    throw NoRoom();
  }
  by_name_.emplace(origin.name, entries_.begin());
  return entries_.front();
}

void BlockCache::Account(Entry& entry, uint64_t added_bytes) {
  const std::scoped_lock lock(mutex_);
  if (entry.dropped) return;
  entry.bytes += added_bytes;
  bytes_ += added_bytes;
  while (bytes_ > budget_bytes_) Drop(std::prev(entries_.end()));
}

// Two threads may fetch one block, and then write the same bytes.
void BlockCache::Fill(const Origin& origin, Entry& entry, uint64_t first_block, uint64_t end_block) {
  std::string buffer;
  for (uint64_t first = first_block; first < end_block; ++first) {
    if (entry.present[first]) continue;
    // Reading in order earns as many blocks ahead as there are behind.
    uint64_t behind = 0;
    while (behind < std::min(first, kMostBlocksAtOnce) && entry.present[first - behind - 1]) ++behind;
    const uint64_t limit =
        std::min({std::max(end_block, first + behind), first + kMostBlocksAtOnce, BlocksIn(origin.size)});
    uint64_t end = first;
    while (end < limit && !entry.present[end]) ++end;
    const uint64_t offset = first * kBlockBytes;
    if (end == first) continue;
    buffer.resize(std::min(end * kBlockBytes, origin.size) - offset);
    origin.fetch(offset, buffer);
    if (pwrite(entry.descriptor(), buffer.data(), buffer.size(), static_cast<off_t>(offset)) != std::ssize(buffer))
      throw NoRoom();
    for (uint64_t block = first; block < end; ++block) entry.present[block] = true;
    Account(entry, buffer.size());
  }
}

void BlockCache::Read(const Origin& origin, uint64_t offset, std::span<char> into) {
  if (into.size() > budget_bytes_ / 4) return origin.fetch(offset, into);
  try {
    const std::shared_ptr<Entry> entry = Find(origin);
    entry->read_bytes += into.size();
    Fill(origin, *entry, offset / kBlockBytes, BlocksIn(offset + into.size()));
    entry->ReadAt(offset, into);
  } catch (const NoRoom&) {
    origin.fetch(offset, into);
  }
}

std::shared_ptr<const RandomAccess> BlockCache::Whole(const Origin& origin) {
  if (origin.size > budget_bytes_ / 4) return nullptr;
  try {
    std::shared_ptr<Entry> entry = Find(origin);
    if (origin.size > kSmallBytes && entry->read_bytes < origin.size / 2) return nullptr;
    Fill(origin, *entry, 0, BlocksIn(origin.size));
    return entry;
  } catch (const NoRoom&) {
    return nullptr;
  }
}

}  // namespace firn::objects
