#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace firn {

using Millis = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Millis>;

inline int64_t EpochMillis(Instant at) { return at.time_since_epoch().count(); }
inline Instant FromEpochMillis(int64_t millis) { return Instant(Millis(millis)); }

// Thread-safe. Wall time, which may jump; deadlines use the steady clock instead.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Instant Now() const = 0;
};

class SystemClock final : public Clock {
 public:
  Instant Now() const override { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }
};

std::string FormatIso8601(Instant at);      // 2026-01-31T08:00:00.000Z
std::string FormatCompactTime(Instant at);  // 20260131T080000Z
std::string FormatHttpDate(Instant at);     // Sat, 31 Jan 2026 08:00:00 GMT
std::optional<Instant> ParseCompactTime(std::string_view text);
std::optional<Instant> ParseHttpDate(std::string_view text);

}  // namespace firn
