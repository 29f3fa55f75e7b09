#include "cli/progress.h"

#include <unistd.h>

#include <cstdio>

namespace firn::cli {
namespace {

using namespace std::chrono_literals;

constexpr const char* kClearLine = "\r\x1B[K";

}  // namespace

Progress::Progress()
    : terminal_(isatty(STDERR_FILENO) == 1), next_(std::chrono::steady_clock::now() + (terminal_ ? 1s : 10s)) {}

Progress::~Progress() {
  if (drawn_) std::fputs(kClearLine, stderr);
}

void Progress::Show(const std::string& status) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  next_ = now + (terminal_ ? 100ms : 10'000ms);
  drawn_ = terminal_;
  std::fputs((terminal_ ? kClearLine + status : status + "\n").c_str(), stderr);
}

}  // namespace firn::cli
