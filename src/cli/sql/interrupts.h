#pragma once

#include <csignal>

namespace firn::cli {

// While it lives, Ctrl-C is only noted. A second one ends the process, in case nothing heeds the first.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  static bool Seen();
  // Waits until the file has input. False if Ctrl-C comes first, or came already.
  static bool AwaitInput(int descriptor);

 private:
  struct sigaction previous_{};
};

}  // namespace firn::cli
