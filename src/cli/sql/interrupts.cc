#include "cli/sql/interrupts.h"

#include <poll.h>

#include <atomic>
#include <cerrno>

namespace firn::cli {
namespace {

std::atomic<bool> seen = false;

void Note(int /*signal*/) { seen = true; }

}  // namespace

Interrupts::Interrupts() {
  seen = false;
  struct sigaction action{};
  action.sa_handler = Note;
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGINT, &action, &previous_);
}

Interrupts::~Interrupts() { sigaction(SIGINT, &previous_, nullptr); }

bool Interrupts::Seen() { return seen; }

// The signal is let in only during the wait, so that none falls between the look at the flag and the wait.
bool Interrupts::AwaitInput(int descriptor) {
  sigset_t interrupt;
  sigset_t usual;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &usual);
  pollfd input{.fd = descriptor, .events = POLLIN};
  while (!seen && ppoll(&input, 1, nullptr, &usual) < 0 && errno == EINTR) {
  }
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return !seen;
}

}  // namespace firn::cli
