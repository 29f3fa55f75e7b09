#include "sql/engine/worker/run.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "platform/base/error.h"
#include "platform/base/text.h"
#include "sql/engine/channel.h"
#include "sql/engine/worker/answer.h"
#include "sql/engine/worker/confinement.h"
#include "sql/engine/worker/database.h"

namespace firn::sql {
namespace {

constexpr std::chrono::milliseconds kWatchInterval(50);

// DuckDB's limit covers its tables and sorts, but not the values that expressions build.
uint64_t HardLimit(uint64_t memory_bytes) { return (2 * memory_bytes) + (256 << 20); }

uint64_t ResidentBytes(const File& statm) {
  std::array<char, 128> text{};
  if (pread(statm.descriptor(), text.data(), text.size() - 1, 0) <= 0) return 0;
  return ParseInteger<uint64_t>(Split(text.data(), ' ').at(1)).value_or(0) * static_cast<uint64_t>(getpagesize());
}

// The kernel's own signal for a parent's death would come when the thread that started this process ends.
[[noreturn]] void Watch(const Channel& channel, const File& statm, uint64_t limit_bytes) {
  while (!channel.ClosesWithin(kWatchInterval)) {
    if (ResidentBytes(statm) > limit_bytes) std::_Exit(kOutOfMemoryStatus);
  }
  std::_Exit(EXIT_SUCCESS);
}

[[noreturn]] void Serve(const Channel& channel, const char* folder, uint64_t memory_bytes, uint64_t spill_bytes) {
  LeaveServer();
  prctl(PR_SET_NAME, "firn-sql");
  if (chdir(folder) != 0) FailWithErrno("enter", "the worker's folder");
  const File statm = File::Open("/proc/self/statm", O_RDONLY);

  // Only threads that start later are confined.
  Database database(memory_bytes, spill_bytes);
  ConfineToFolder();
  std::thread([&] { Watch(channel, statm, HardLimit(memory_bytes)); }).detach();
  database.StartThreads();

  while (const std::optional<Message> message = channel.Receive()) {
    if (message->kind == MessageKind::kDeleted) {
      database.deleted().push_back(iceberg::PositionSet::FromPortable(message->content));
      continue;
    }
    Answer(database.connection(), message->content, channel);
    database.deleted().clear();
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

void RunWorker(std::span<char* const> arguments) {
  const auto number = [&](size_t index) {
    const auto parsed = arguments.size() == 3 ? ParseInteger<uint64_t>(arguments[index]) : std::nullopt;
    if (!parsed) Fail(Code::kInvalid, "{} is started by the server", kWorkerCommand);
    return *parsed;
  };
  const uint64_t memory_bytes = number(1);
  const uint64_t spill_bytes = number(2);
  const Channel channel{Descriptor(STDIN_FILENO)};
  try {
    Serve(channel, arguments[0], memory_bytes, spill_bytes);
  } catch (const std::exception& error) {
    channel.Send(MessageKind::kError, fmt::format("The worker failed: {}", error.what()));
  }
  // Leaving sooner would fail the server's request before it has read why.
  while (channel.Receive()) {
  }
  std::_Exit(EXIT_FAILURE);
}

}  // namespace firn::sql
