#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace firn::cli {

// Tells a waiting user how far the work is, on standard error. Work that ends within a second shows nothing. A terminal
// gets one line that is redrawn, and anything else a line every ten seconds. Thread-safe.
class Progress {
 public:
  Progress();
  ~Progress();

  void Show(const std::string& status);

 private:
  const bool terminal_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point next_;
  bool drawn_ = false;
};

}  // namespace firn::cli
