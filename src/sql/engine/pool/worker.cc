#include "sql/engine/pool/worker.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "platform/base/log.h"
#include "platform/base/random.h"
#include "sql/engine/worker/run.h"

namespace firn::sql {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// The server's own may hold keys.
std::vector<std::string> Environment() {
  std::vector<std::string> variables = {"TZ=UTC"};
  if (const char* path = std::getenv("LD_LIBRARY_PATH")) variables.push_back(fmt::format("LD_LIBRARY_PATH={}", path));
  return variables;
}

pid_t Spawn(const std::string& program, std::vector<std::string> words, const Descriptor& input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);

  // In a group of its own it misses the terminal's Ctrl-C, so that the server can drain.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

  std::vector<std::string> variables = Environment();
  pid_t process = 0;
  const int error =
      posix_spawn(&process, program.c_str(), &actions, &attributes, Pointers(words).data(), Pointers(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) FailWithErrno("start", program);
  return process;
}

}  // namespace

Worker::Worker(const EngineOptions& options)
    : scratch_(File::EnsureFolder(options.scratch)),
      name_(NewUuid()),
      retires_at_(std::chrono::steady_clock::now() + options.worker_lifetime) {
  try {
    Start(options);
  } catch (const Error&) {
    RemoveFolder();
    throw;
  }
}

Worker::~Worker() {
  Kill();
  RemoveFolder();
}

void Worker::Start(const EngineOptions& options) {
  scratch_.MakeFolder(name_);
  const File folder = scratch_.OpenAt(name_, O_DIRECTORY);
  folder.MakeFolder(kInputFolder);
  folder.MakeFolder(kSpillFolder);
  inputs_ = folder.OpenAt(kInputFolder, O_DIRECTORY);

  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) FailWithErrno("connect to", "a worker");
  channel_.emplace(Descriptor(ends[0]));
  process_ = Spawn(options.program,
                   {"firn", std::string(kWorkerCommand), folder.path(), std::to_string(options.memory_bytes),
                    std::to_string(options.spill_bytes)},
                   Descriptor(ends[1]));
}

int Worker::Kill() {
  int status = 0;
  if (process_ == 0) return status;
  kill(process_, SIGKILL);
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  process_ = 0;
  return status;
}

Failure Worker::Autopsy() {
  const int status = Kill();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemoryStatus) {
    return {std::string(kMemoryError), std::string(kNeedsMemory)};
  }
  const std::string cause =
      WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : fmt::format("exit status {}", WEXITSTATUS(status));
  Log(LogLevel::kError, "a query's worker died").With("cause", cause);
  return {std::string(kInternalError), fmt::format("The query's worker process died ({})", cause)};
}

void Worker::RemoveFolder() const {
  try {
    scratch_.RemoveTree(name_);
  } catch (const Error& error) {
    Log(LogLevel::kWarning, "a worker's folder stays until the next start").With("error", error.what());
  }
}

void RemoveWorkerFolders(const std::string& scratch) {
  if (::access(scratch.c_str(), F_OK) != 0) return;
  const File folder = File::Open(scratch, O_DIRECTORY);
  for (const FolderEntry& entry : folder.Entries()) {
    if (IsUuid(entry.name)) folder.RemoveTree(entry.name);
  }
}

}  // namespace firn::sql
