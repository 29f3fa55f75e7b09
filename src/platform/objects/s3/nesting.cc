#include "platform/objects/s3/nesting.h"

#include "platform/base/error.h"
#include "platform/objects/s3/listing.h"

namespace firn::objects {
namespace {

constexpr size_t kMaxFolders = 100'000;

[[noreturn]] void FailAsNested(const ObjectPath& path) {
  Fail(Code::kInvalid, "in this store, {} cannot be both an object and a folder of other objects", path.Uri());
}

}  // namespace

NestingGuard::NestingGuard(const Remote& remote, const ObjectPath& probe) : remote_(remote) {
  const ObjectPath inner{probe.bucket, probe.key + "/inner"};
  remote_.Send(remote_.For("PUT", inner), "Firn\n");
  http::Request outer = remote_.For("PUT", probe);
  remote_.Sign(outer);
  is_needed_ =
      !remote_.SendOnce(outer, "Firn\n").ok() || ListRemote(remote_, {probe.bucket, probe.key}).entries.size() < 2;
}

// With a delimiter, so that a folder's content is not walked.
bool NestingGuard::IsListed(const ObjectPath& path) const {
  const Listing found = ListRemote(remote_, {.bucket = path.bucket, .prefix = path.key, .delimiter = "/", .limit = 1});
  return !found.entries.empty() && found.entries.front().key == path.key && found.entries.front().info;
}

void NestingGuard::CheckFolders(const ObjectPath& path) {
  if (!is_needed_) return;
  std::unique_lock lock(mutex_);
  if (folders_.size() >= kMaxFolders) folders_.clear();
  folders_.erase(path.Uri());
  for (size_t end = 0; (end = path.key.find('/', end + 1)) != std::string::npos;) {
    const ObjectPath folder{path.bucket, path.key.substr(0, end)};
    if (folders_.contains(folder.Uri())) continue;
    lock.unlock();
    if (IsListed(folder)) FailAsNested(folder);
    lock.lock();
    folders_.insert(folder.Uri());
  }
}

void NestingGuard::CheckIsNoFolder(const ObjectPath& path) const {
  if (is_needed_ && !ListRemote(remote_, {.bucket = path.bucket, .prefix = path.key + "/", .limit = 1}).entries.empty())
    FailAsNested(path);
}

}  // namespace firn::objects
