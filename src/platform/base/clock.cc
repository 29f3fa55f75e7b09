#include "platform/base/clock.h"

#include <fmt/format.h>

#include <array>
#include <ctime>

namespace firn {
namespace {

constexpr const char* kCompactLayout = "%Y%m%dT%H%M%SZ";
constexpr const char* kHttpLayout = "%a, %d %b %Y %H:%M:%S GMT";

std::string Format(Instant at, const char* layout) {
  const time_t seconds = std::chrono::floor<std::chrono::seconds>(at).time_since_epoch().count();
  tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 64> text{};
  return {text.data(), strftime(text.data(), text.size(), layout, &fields)};
}

std::optional<Instant> Parse(std::string_view text, const char* layout) {
  const std::string terminated(text);
  tm fields{};
  if (strptime(terminated.c_str(), layout, &fields) != terminated.c_str() + terminated.size()) return std::nullopt;
  return Instant(std::chrono::seconds(timegm(&fields)));
}

}  // namespace

std::string FormatIso8601(Instant at) {
  const Millis fraction = at - std::chrono::floor<std::chrono::seconds>(at);
  return fmt::format("{}.{:03}Z", Format(at, "%Y-%m-%dT%H:%M:%S"), fraction.count());
}

std::string FormatCompactTime(Instant at) { return Format(at, kCompactLayout); }
std::string FormatHttpDate(Instant at) { return Format(at, kHttpLayout); }
std::optional<Instant> ParseCompactTime(std::string_view text) { return Parse(text, kCompactLayout); }
std::optional<Instant> ParseHttpDate(std::string_view text) { return Parse(text, kHttpLayout); }

}  // namespace firn
