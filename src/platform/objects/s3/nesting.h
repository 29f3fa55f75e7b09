#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "platform/objects/s3/remote.h"

namespace firn::objects {

// Some stores have real folders, and lose or hide an object when another's key begins with its key and a slash. In
// those, this refuses such a pair. Thread-safe.
class NestingGuard {
 public:
  // Tries such a pair beneath `probe`.
  NestingGuard(const Remote& remote, const ObjectPath& probe);

  // Before an object is written. Fails with kInvalid if a folder of its key is an object.
  void CheckFolders(const ObjectPath& path);
  // Fails with kInvalid if the key is a folder. The store refuses that itself, but in unclear words.
  void CheckIsNoFolder(const ObjectPath& path) const;

 private:
  bool IsListed(const ObjectPath& path) const;

  const Remote& remote_;
  bool is_needed_ = false;
  std::mutex mutex_;
  std::unordered_set<std::string> folders_;  // Found to be no objects.
};

}  // namespace firn::objects
