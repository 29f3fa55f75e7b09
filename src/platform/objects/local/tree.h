#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "platform/base/file.h"
#include "platform/base/keyed_mutex.h"
#include "platform/objects/local/spool.h"

namespace firn::objects {

// The folders and files that mirror buckets and keys. Thread-safe. What a reader finds is on the disk.
class Tree {
 public:
  explicit Tree(File root) : root_(std::move(root)), doubts_(root_.Entries().empty() ? 0 : 1) {}

  std::optional<Object> Open(const ObjectPath& path) const;
  Listing List(const ListQuery& query) const;

  // Both are durable on return.
  void Publish(const ObjectPath& path, SpoolFile& content, const ObjectInfo& info, const Precondition& precondition);
  void Delete(const ObjectPath& path, const Precondition& precondition);

 private:
  std::optional<Object> OpenAsItIs(const ObjectPath& path) const;
  KeyedMutex::Guard LockKey(const ObjectPath& path) const;
  File EnsureFolders(const std::vector<std::string>& names) const;
  void SettleDoubts() const;

  File root_;
  // Changes that can be seen but may not be on the disk: those that failed halfway, and any of an earlier process.
  std::atomic<uint64_t> doubts_;
  mutable std::atomic<uint64_t> settled_ = 0;
  mutable KeyedMutex key_locks_;  // Held until a new object's folder is synced. Taken before the bucket's.
  KeyedMutex bucket_locks_;
};

// Opens the file of an object in its folder, wherever it is at the moment.
std::optional<File> OpenObjectFile(const File& folder, const std::string& name);

}  // namespace firn::objects
