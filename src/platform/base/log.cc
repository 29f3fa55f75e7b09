#include "platform/base/log.h"

#include <array>
#include <atomic>
#include <cstdio>

#include "platform/base/clock.h"

namespace firn {
namespace {

constexpr std::array<std::string_view, 3> kLevelNames = {"info", "warning", "error"};
std::atomic<LogLevel> threshold = LogLevel::kInfo;

}  // namespace

std::optional<LogLevel> ParseLogLevel(std::string_view name) {
  for (size_t i = 0; i < kLevelNames.size(); ++i) {
    if (kLevelNames[i] == name) return static_cast<LogLevel>(i);
  }
  return std::nullopt;
}

void SetLogLevel(LogLevel level) { threshold = level; }

Log::Log(LogLevel level, std::string_view message) : enabled_(level >= threshold) {
  if (!enabled_) return;
  line_.BeginObject().Member("time", FormatIso8601(SystemClock().Now()));
  line_.Member("level", kLevelNames[static_cast<size_t>(level)]).Member("message", message);
}

Log::~Log() {
  if (!enabled_) return;
  const std::string text = line_.EndObject().TakeText() + '\n';
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace firn
