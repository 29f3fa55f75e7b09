#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/base/file.h"
#include "platform/base/keyed_mutex.h"
#include "platform/objects/local/spool.h"

namespace firn::objects {

// The folders and files that mirror buckets and keys. Thread-safe; readers take no lock.
class Tree {
 public:
  explicit Tree(File root) : root_(std::move(root)) {}

  std::optional<Object> Open(const ObjectPath& path) const;
  std::optional<File> OpenBucket(const std::string& bucket) const;

  // Both are durable on return.
  void Publish(const ObjectPath& path, SpoolFile& content, const ObjectInfo& info, const Precondition& precondition);
  void Delete(const ObjectPath& path, const Precondition& precondition);

 private:
  File EnsureFolders(const std::vector<std::string>& names) const;

  File root_;
  KeyedMutex bucket_locks_;
};

// Opens the file of an object in its folder, wherever it is at the moment.
std::optional<File> OpenObjectFile(const File& folder, const std::string& name);

}  // namespace firn::objects
