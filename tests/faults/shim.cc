// Preloaded into Firn, it fails its disk and moves its clock on demand, and records what a power cut would leave.
//
// FAULT_CONTROL names a file that holds a Control. FAULT_DATA is the folder whose files can fail. FAULT_DURABLE gets a
// copy of each file there as of its last sync, and likewise each folder's entries. machine.py is the other side.

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <string>

namespace {

struct Control {
  std::atomic<int64_t> clock_offset_seconds;
  std::atomic<int64_t> is_full;
  std::atomic<int64_t> fails_one_in;  // Of the reads, writes, syncs and renames. Zero for none.
  std::atomic<int64_t> skips_syncs;   // To show that the campaign notices.
  std::atomic<int64_t> holds_folder_syncs;
};

const Control* control = nullptr;
const char* data_folder = nullptr;
const char* durable_folder = nullptr;

void Must(int64_t result) {
  if (result < 0) std::abort();
}

std::string LinkTo(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

bool IsInData(int descriptor) {
  std::array<char, 4096> path{};
  return data_folder != nullptr && readlink(LinkTo(descriptor).c_str(), path.data(), path.size() - 1) > 0 &&
         std::string_view(path.data()).starts_with(data_folder);
}

// Sets errno if so.
bool Fails(int descriptor, bool needs_room) {
  static std::atomic<uint64_t> calls = 0;
  if (control == nullptr) return false;
  const bool is_full = needs_room && control->is_full != 0;
  const auto odds = static_cast<uint64_t>(control->fails_one_in);
  if ((!is_full && odds == 0) || !IsInData(descriptor)) return false;
  if (!is_full && ((++calls * 0x9E3779B97F4A7C15) >> 40) % odds != 0) return false;
  errno = is_full ? ENOSPC : EIO;
  return true;
}

// With the time of birth, since an inode's number is used again. Empty if it has gone.
std::string IdOf(int folder, const char* name) {
  struct statx status{};
  if (statx(folder, name, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW, STATX_INO | STATX_TYPE | STATX_BTIME, &status) != 0)
    return "";
  return (S_ISDIR(status.stx_mode) ? "d" : "f") + std::to_string(status.stx_ino) + "-" +
         std::to_string(status.stx_btime.tv_sec) + "-" + std::to_string(status.stx_btime.tv_nsec);
}

template <typename Visit>
void ForEachEntry(int folder, const Visit& visit) {
  DIR* entries = fdopendir(openat(folder, ".", O_DIRECTORY | O_CLOEXEC));
  if (entries == nullptr) return;
  while (const dirent* entry = readdir(entries)) {
    const std::string name = entry->d_name;
    if (name != "." && name != "..") visit(name);
  }
  closedir(entries);
}

// These two use system calls, because the functions that this file replaces can fail.
void CopyEntries(int folder, int to) {
  std::string lines;
  ForEachEntry(folder, [&](const std::string& name) {
    if (const std::string id = IdOf(folder, name.c_str()); !id.empty()) lines += id + " " + name + "\n";
  });
  Must(syscall(SYS_write, to, lines.data(), lines.size()));
}

void CopyFile(int file, int to) {
  // Closing a second descriptor would drop SQLite's locks, but its files are open for reading.
  const bool is_readable = (fcntl(file, F_GETFL) & O_ACCMODE) != O_WRONLY;
  const int from = is_readable ? file : open(LinkTo(file).c_str(), O_RDONLY | O_CLOEXEC);
  std::string block(1 << 16, '\0');
  for (off_t offset = 0, count = 0; (count = syscall(SYS_pread64, from, block.data(), block.size(), offset)) > 0;
       offset += count) {
    Must(syscall(SYS_write, to, block.data(), count));
  }
  std::array<char, 4096> names{};
  const ssize_t length = flistxattr(from, names.data(), names.size());
  for (const char* name = names.data(); name < names.data() + length; name += std::string_view(name).size() + 1) {
    Must(fsetxattr(to, name, block.data(), static_cast<size_t>(fgetxattr(from, name, block.data(), block.size())), 0));
  }
  struct stat status{};
  Must(fstat(from, &status));
  Must(futimens(to, std::array{status.st_atim, status.st_mtim}.data()));
  if (!is_readable) close(from);
}

void MakeDurable(int descriptor) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::string id = IdOf(descriptor, "");
  const std::string draft = std::string(durable_folder) + "/draft";
  unlink(draft.c_str());
  const int copy = open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  id.starts_with('d') ? CopyEntries(descriptor, copy) : CopyFile(descriptor, copy);
  close(copy);
  Must(rename(draft.c_str(), (std::string(durable_folder) + "/" + id).c_str()));
}

void MakeTreeDurable(int descriptor) {
  if (descriptor < 0) return;  // It has gone.
  MakeDurable(descriptor);
  ForEachEntry(descriptor,
               [&](const std::string& name) { MakeTreeDurable(openat(descriptor, name.c_str(), O_RDONLY)); });
  close(descriptor);
}

// What is there when the power comes on is on the disk.
[[gnu::constructor]] void Begin() {
  const int file = open(std::getenv("FAULT_CONTROL"), O_RDONLY | O_CLOEXEC);
  Must(file);
  control = static_cast<const Control*>(mmap(nullptr, sizeof(Control), PROT_READ, MAP_SHARED, file, 0));
  close(file);
  data_folder = std::getenv("FAULT_DATA");
  durable_folder = std::getenv("FAULT_DURABLE");
  if (durable_folder == nullptr || mkdir(durable_folder, 0700) != 0) return;
  MakeTreeDurable(open(data_folder, O_DIRECTORY));
  Must(symlink(IdOf(AT_FDCWD, data_folder).c_str(), (std::string(durable_folder) + "/root").c_str()));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int fsync(int descriptor) {
  if (Fails(descriptor, false)) return -1;
  while (control->holds_folder_syncs != 0 && IdOf(descriptor, "").starts_with('d')) usleep(1000);
  if (IsInData(descriptor) && control->skips_syncs == 0) MakeDurable(descriptor);
  return 0;
}

int syncfs(int descriptor) noexcept {
  if (Fails(descriptor, false)) return -1;
  if (control->skips_syncs == 0) MakeTreeDurable(open((std::string(data_folder) + "/objects").c_str(), O_DIRECTORY));
  return 0;
}

int fdatasync(int descriptor) { return fsync(descriptor); }

ssize_t write(int descriptor, const void* bytes, size_t count) {
  return Fails(descriptor, true) ? -1 : syscall(SYS_write, descriptor, bytes, count);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
  return Fails(descriptor, true) ? -1 : syscall(SYS_pwrite64, descriptor, bytes, count, offset);
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t count, off_t offset) {
  return pwrite(descriptor, bytes, count, offset);
}

ssize_t pread(int descriptor, void* bytes, size_t count, off_t offset) {
  return Fails(descriptor, false) ? -1 : syscall(SYS_pread64, descriptor, bytes, count, offset);
}

ssize_t pread64(int descriptor, void* bytes, size_t count, off_t offset) {
  return pread(descriptor, bytes, count, offset);
}

int mkdirat(int folder, const char* name, mode_t mode) noexcept {
  const bool is_new = faccessat(folder, name, F_OK, 0) != 0;
  return is_new && Fails(folder, true) ? -1 : static_cast<int>(syscall(SYS_mkdirat, folder, name, mode));
}

int renameat(int from_folder, const char* from, int to_folder, const char* to) noexcept {
  return Fails(to_folder, false) ? -1 : static_cast<int>(syscall(SYS_renameat, from_folder, from, to_folder, to));
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  // Not through dlsym, which allocates: a sanitizer's allocator reads the clock.
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  if (result == 0 && clock == CLOCK_REALTIME && control != nullptr) time->tv_sec += control->clock_offset_seconds;
  return result;
}
}
// NOLINTEND(readability-identifier-naming)
