#include "sql/engine/worker/confinement.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <fstream>

#include "platform/base/error.h"
#include "platform/base/file.h"
#include "sql/engine/channel.h"

namespace firn::sql {
namespace {

// What is denied unless a rule allows it. The toolchain's kernel headers know only Landlock's first version.
struct Ruleset {
  uint64_t files = 0;
  uint64_t network = 0;
  uint64_t scopes = 0;
};

constexpr uint64_t kTruncate = 1 << 14;
constexpr uint64_t kRead = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kWrite =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE | kTruncate;

Ruleset EverythingIn(int64_t version) {
  Ruleset all{.files = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
  if (version >= 3) all.files |= kTruncate;
  if (version >= 4) all.network = 0b11;  // Binding and connecting.
  if (version >= 6) all.scopes = 0b11;   // Abstract sockets and signals.
  return all;
}

void Allow(const Descriptor& ruleset, const char* path, uint64_t access) {
  const File folder = File::Open(path, O_PATH);
  const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = folder.descriptor()};
  if (syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
    FailWithErrno("allow", path);
  }
}

}  // namespace

void LeaveServer() {
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

void ConfineToFolder() {
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  const int64_t version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return;
  const Ruleset denied = EverythingIn(version);
  const Descriptor ruleset(static_cast<int>(syscall(SYS_landlock_create_ruleset, &denied, sizeof denied, 0)));
  if (ruleset.get() < 0) FailWithErrno("confine", "the worker");
  Allow(ruleset, kInputFolder, kRead);
  Allow(ruleset, kSpillFolder, (kRead | kWrite) & denied.files);
  if (syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) FailWithErrno("confine", "the worker");
}

}  // namespace firn::sql
