#pragma once

#include <optional>
#include <string_view>

#include "platform/base/json_writer.h"

namespace firn {

enum class LogLevel { kInfo, kWarning, kError };

std::optional<LogLevel> ParseLogLevel(std::string_view name);
void SetLogLevel(LogLevel level);

// One JSON line on standard error, written when the object dies:
//   Log(LogLevel::kInfo, "ready").With("url", url);
class Log {
 public:
  Log(LogLevel level, std::string_view message);
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  template <typename T>
  Log& With(std::string_view key, const T& value) {
    if (enabled_) line_.Member(key, value);
    return *this;
  }

 private:
  bool enabled_;
  JsonWriter line_;
};

}  // namespace firn
