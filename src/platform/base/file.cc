#include "platform/base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "platform/base/error.h"
#include "platform/base/local_paths.h"
#include "platform/base/text.h"

namespace firn {
namespace {

constexpr mode_t kFileMode = 0600;
constexpr mode_t kFolderMode = 0700;

bool MeansAbsent(int error) { return error == ENOENT || error == ENOTDIR; }

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

File File::Open(const std::string& path, int flags) {
  Descriptor opened(open(path.c_str(), flags | O_CLOEXEC, kFileMode));
  if (opened.get() < 0) FailWithErrno("open", path);
  return {std::move(opened), path};
}

File File::EnsureFolder(const std::string& path) {
  std::string parent = path.starts_with('/') ? "/" : "./";
  for (const std::string_view name : Split(path, '/')) {
    if (name.empty()) continue;
    const std::string child = parent + std::string(name) + "/";
    if (access(child.c_str(), F_OK) != 0) {
      const File folder = Open(parent, O_DIRECTORY);
      if (folder.MakeFolder(std::string(name))) folder.Sync();
    }
    parent = child;
  }
  return Open(path, O_DIRECTORY);
}

File File::OpenAt(const std::string& path, int flags) const {
  std::optional<File> file = OpenIfPresent(path, flags);
  if (!file) FailWithErrno("open", PathOf(path));
  return std::move(*file);
}

std::optional<File> File::OpenIfPresent(const std::string& path, int flags) const {
  Descriptor opened(openat(descriptor(), path.c_str(), flags | O_CLOEXEC, kFileMode));
  if (opened.get() >= 0) return File(std::move(opened), PathOf(path));
  if (!MeansAbsent(errno)) FailWithErrno("open", PathOf(path));
  return std::nullopt;
}

std::optional<EntryKind> File::KindOf(const std::string& path) const {
  struct stat status{};
  if (fstatat(descriptor(), path.c_str(), &status, 0) == 0) {
    return S_ISDIR(status.st_mode) ? EntryKind::kFolder : EntryKind::kFile;
  }
  if (!MeansAbsent(errno)) FailWithErrno("inspect", PathOf(path));
  return std::nullopt;
}

std::vector<FolderEntry> File::Entries() const {
  // A descriptor of its own keeps concurrent listings from sharing a position.
  const int own = openat(descriptor(), ".", O_DIRECTORY | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(own < 0 ? nullptr : fdopendir(own), closedir);
  if (!folder) FailWithErrno("list", path_);
  std::vector<FolderEntry> entries;
  errno = 0;
  while (const dirent* entry = readdir(folder.get())) {
    std::string name = entry->d_name;
    std::optional<EntryKind> kind;
    if (entry->d_type == DT_REG) kind = EntryKind::kFile;
    if (entry->d_type == DT_DIR) kind = EntryKind::kFolder;
    if (entry->d_type == DT_UNKNOWN || entry->d_type == DT_LNK) kind = KindOf(name);
    if (kind && name != "." && name != "..") entries.push_back({std::move(name), *kind});
    errno = 0;
  }
  if (errno != 0) FailWithErrno("list", path_);
  return entries;
}

bool File::MakeFolder(const std::string& path) const {
  if (mkdirat(descriptor(), path.c_str(), kFolderMode) == 0) return true;
  if (errno != EEXIST) FailWithErrno("create", PathOf(path));
  return false;
}

void File::Rename(const std::string& from, const File& to_folder, const std::string& to) const {
  if (renameat(descriptor(), from.c_str(), to_folder.descriptor(), to.c_str()) != 0) {
    FailWithErrno("move a file to", to_folder.PathOf(to));
  }
}

void File::RemoveTree(const std::string& path) const {
  if (unlinkat(descriptor(), path.c_str(), 0) == 0 || MeansAbsent(errno)) return;
  if (errno != EISDIR) FailWithErrno("remove", PathOf(path));
  if (const auto folder = OpenIfPresent(path, O_DIRECTORY)) {
    for (const FolderEntry& entry : folder->Entries()) folder->RemoveTree(entry.name);
  }
  if (unlinkat(descriptor(), path.c_str(), AT_REMOVEDIR) != 0 && errno != ENOENT) FailWithErrno("remove", PathOf(path));
}

void File::Replace(const std::string& name, std::string_view content) const {
  const std::string draft = name + ".new";
  const File file = OpenAt(draft, O_WRONLY | O_CREAT | O_TRUNC);
  file.Write(content);
  file.Sync();
  Rename(draft, *this, name);
  Sync();
}

void File::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) FailWithErrno("write", path_);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
}

void File::ReadAt(uint64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const ssize_t got = pread(descriptor(), into.data(), into.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) FailWithErrno("read", path_);
    if (got == 0) Fail(Code::kCorrupt, "{} ends early, at byte {}", MentionFile(path_), offset);
    into = into.subspan(static_cast<size_t>(got));
    offset += static_cast<uint64_t>(got);
  }
}

void File::Sync() const {
  if (fsync(descriptor()) != 0) FailWithErrno("sync", path_);
}

struct stat File::Status() const {
  struct stat status{};
  if (fstat(descriptor(), &status) != 0) FailWithErrno("inspect", path_);
  return status;
}

std::optional<std::string> File::Attribute(const char* name) const {
  std::array<char, 8 << 10> value;
  const ssize_t size = fgetxattr(descriptor(), name, value.data(), value.size());
  if (size >= 0) return std::string(value.data(), static_cast<size_t>(size));
  if (errno != ENODATA) FailWithErrno("read an extended attribute of", path_);
  return std::nullopt;
}

void File::SetAttribute(const char* name, std::string_view value) const {
  if (fsetxattr(descriptor(), name, value.data(), value.size(), 0) != 0) {
    FailWithErrno("set an extended attribute on", path_);
  }
}

size_t FileSource::Read(std::span<char> into) {
  while (true) {
    const ssize_t got = read(file_.descriptor(), into.data(), into.size());
    if (got >= 0) return static_cast<size_t>(got);
    if (errno != EINTR) FailWithErrno("read", file_.path());
  }
}

}  // namespace firn
