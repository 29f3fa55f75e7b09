#include "platform/objects/local/tree.h"

#include <fcntl.h>
#include <unistd.h>

#include "platform/objects/local/attributes.h"
#include "platform/objects/local/key_path.h"
#include "platform/objects/local/listing.h"

namespace firn::objects {
namespace {

std::string BucketFolder(const std::string& bucket) {
  if (bucket.size() > 63 || bucket.find('/') != std::string::npos) {
    Fail(Code::kBadBucketName, "\"{}\" cannot be a bucket's name", Excerpt(bucket));
  }
  return NamesOfKey(bucket).at(0);
}

struct Place {
  std::vector<std::string> folders;  // From the bucket's down.
  std::string name;

  explicit Place(const ObjectPath& path) {
    CheckKey(path.key);
    folders = NamesOfKey(path.key);
    name = std::move(folders.back());
    folders.pop_back();
    folders.insert(folders.begin(), BucketFolder(path.bucket));
  }
};

std::string SetAside(const std::string& name) { return name + std::string(kSetAsideMark); }

// A file that was set aside stays there, so a key never has two files and a reader looks in a safe order.
std::string NameInUse(const File& folder, const std::string& name) {
  return folder.KindOf(name) == EntryKind::kFolder || folder.KindOf(SetAside(name)) ? SetAside(name) : name;
}

}  // namespace

std::optional<File> OpenObjectFile(const File& folder, const std::string& name) {
  std::optional<File> file = folder.OpenIfPresent(name, O_RDONLY);
  if (file && S_ISREG(file->Status().st_mode)) return file;
  return folder.OpenIfPresent(SetAside(name), O_RDONLY);
}

// Whoever finds an object or a folder relies on it, as a replica does on a file that it need not be sent again.
void Tree::SettleDoubts() const {
  const uint64_t doubts = doubts_;
  if (settled_ == doubts) return;
  if (syncfs(root_.descriptor()) != 0) FailWithErrno("sync", root_.path());
  settled_ = doubts;
}

KeyedMutex::Guard Tree::LockKey(const ObjectPath& path) const { return key_locks_.Lock(path.bucket + "/" + path.key); }

std::optional<Object> Tree::OpenAsItIs(const ObjectPath& path) const {
  const Place place(path);
  std::optional<File> file = OpenObjectFile(root_, Join(place.folders, "/") + "/" + place.name);
  if (!file) return std::nullopt;
  return Object{.info = ReadInfo(*file, Role::kObject), .bytes = std::make_shared<FileBytes>(std::move(*file))};
}

std::optional<Object> Tree::Open(const ObjectPath& path) const {
  std::optional<Object> object = OpenAsItIs(path);
  LockKey(path).reset();
  SettleDoubts();
  return object;
}

Listing Tree::List(const ListQuery& query) const {
  const std::optional<File> bucket = root_.OpenIfPresent(BucketFolder(query.bucket), O_DIRECTORY);
  Listing listing = bucket ? ListFolder(*bucket, query) : Listing();
  for (const ListEntry& entry : listing.entries) LockKey({query.bucket, entry.key}).reset();
  SettleDoubts();
  return listing;
}

void Tree::Publish(const ObjectPath& path, SpoolFile& content, const ObjectInfo& info,
                   const Precondition& precondition) {
  const Place place(path);
  WriteInfo(content.file(), Role::kObject, info);
  content.file().Sync();
  std::optional<Object> replaced;  // Held open past the locks, because freeing a large file is slow.
  const KeyedMutex::Guard key_lock = LockKey(path);
  KeyedMutex::Guard lock = bucket_locks_.Lock(path.bucket);
  SettleDoubts();
  replaced = OpenAsItIs(path);
  precondition.Check(path, replaced);
  try {
    const File folder = EnsureFolders(place.folders);
    content.MoveTo(folder, NameInUse(folder, place.name));
    lock.reset();
    folder.Sync();
  } catch (const Error&) {
    ++doubts_;
    throw;
  }
}

void Tree::Delete(const ObjectPath& path, const Precondition& precondition) {
  Place place(path);
  KeyedMutex::Guard lock = bucket_locks_.Lock(path.bucket);
  SettleDoubts();
  const std::optional<Object> deleted = OpenAsItIs(path);
  precondition.Check(path, deleted);
  if (!deleted) return;
  File folder = root_.OpenAt(Join(place.folders, "/"), O_DIRECTORY);
  folder.RemoveTree(NameInUse(folder, place.name));
  while (!place.folders.empty() && unlinkat(root_.descriptor(), Join(place.folders, "/").c_str(), AT_REMOVEDIR) == 0) {
    place.folders.pop_back();
    folder = root_.OpenAt("./" + Join(place.folders, "/"), O_DIRECTORY);
  }
  lock.reset();
  try {
    folder.Sync();
  } catch (const Error&) {
    ++doubts_;
    throw;
  }
}

// New folders are synced under the bucket's lock, because the next writer will take them for granted.
File Tree::EnsureFolders(const std::vector<std::string>& names) const {
  if (std::optional<File> existing = root_.OpenIfPresent(Join(names, "/"), O_DIRECTORY)) return std::move(*existing);
  std::vector<std::string> changed;
  std::string parent = ".";
  for (const std::string& name : names) {
    std::string path = fmt::format("{}/{}", parent, name);
    if (root_.KindOf(path) == EntryKind::kFile) root_.Rename(path, root_, SetAside(path));
    if (root_.MakeFolder(path)) changed.push_back(parent);
    parent = std::move(path);
  }
  for (const std::string& path : changed) root_.OpenAt(path, O_DIRECTORY).Sync();
  return root_.OpenAt(parent, O_DIRECTORY);
}

}  // namespace firn::objects
