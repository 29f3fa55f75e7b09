#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "platform/base/file.h"

namespace firn::objects {

// Keeps the blocks of remote objects that were read most recently, in a sparse file for each object. Thread-safe.
class BlockCache {
 public:
  static constexpr uint64_t kBlockBytes = 256 << 10;

  // An object that never changes.
  struct Origin {
    std::string name;
    std::string version;
    uint64_t size = 0;
    std::function<void(uint64_t offset, std::span<char> into)> fetch;
  };

  // Empties the folder.
  BlockCache(const std::string& folder, uint64_t budget_bytes);

  void Read(const Origin& origin, uint64_t offset, std::span<char> into);
  // All of it, if it is small or reads have already taken half as much. Otherwise null.
  std::shared_ptr<const RandomAccess> Whole(const Origin& origin);
  void Forget(const std::string& name);

 private:
  struct Entry;
  using Entries = std::list<std::shared_ptr<Entry>>;

  std::shared_ptr<Entry> Find(const Origin& origin);
  void Fill(const Origin& origin, Entry& entry, uint64_t first_block, uint64_t end_block);
  void Account(Entry& entry, uint64_t added_bytes);
  void Drop(Entries::iterator place);

  const File folder_;
  const uint64_t budget_bytes_;
  std::mutex mutex_;
  Entries entries_;  // Most recently used first.
  std::unordered_map<std::string, Entries::iterator> by_name_;
  uint64_t bytes_ = 0;
};

}  // namespace firn::objects
