#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "platform/base/clock.h"
#include "platform/base/file.h"

namespace firn::access {

// A file of JSON lines. A full one becomes PATH.1, that one PATH.2, and so on until the oldest goes. Thread-safe.
class AuditLog {
 public:
  static constexpr int kFiles = 8;

  // `total_bytes` is for all the files together. There is one, without a limit, if that is 0 or the path is not a
  // plain file. Fails if it cannot be opened.
  AuditLog(std::string path, uint64_t total_bytes, const Clock& clock);

  // On return the lines are with the operating system, or else in the server's log. Never fails: what they tell of
  // has happened.
  void Append(std::string_view lines);

  const Clock& clock() const { return clock_; }
  uint64_t failures() const { return failures_; }

 private:
  void Open();
  void Rotate();

  const std::string path_;
  const uint64_t file_bytes_;
  const Clock& clock_;
  std::mutex mutex_;
  std::optional<File> file_;  // Opened anew after a failure.
  uint64_t size_ = 0;
  bool rotates_ = false;
  bool torn_ = false;  // The file ends within a line.
  std::atomic<uint64_t> failures_ = 0;
};

}  // namespace firn::access
