#include <algorithm>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/number_text.h"
#include "sql/natives/utf8.h"

namespace firn::sql::natives {
namespace {

__extension__ using Magnitude = unsigned __int128;

bool Raise(std::string_view message) { Fail(Code::kInvalid, "{}", message); }

// SQL's AND of all.
std::optional<bool> All(const std::vector<std::optional<bool>>& values) {
  std::optional<bool> all = true;
  for (const std::optional<bool> value : values) {
    if (value == false) return false;
    if (!value) all.reset();
  }
  return all;
}

Magnitude UnscaledMagnitude(std::string_view decimal) {
  Magnitude magnitude = 0;
  for (const char byte : decimal) {
    if (IsDigit(byte)) magnitude = magnitude * 10 + static_cast<unsigned>(byte - '0');
  }
  return magnitude;
}

int ScaleOf(std::string_view decimal) { return static_cast<int>(SplitOnce(decimal, '.').second.size()); }

// The scale is at least the dividend's. Halves round away from zero. NULL if the divisor is 0, or on overflow.
std::optional<std::string> DivideDecimals(std::string_view dividend, std::string_view divisor, int32_t scale) {
  const auto limit = static_cast<Magnitude>(PowerOfTen(38));
  const Magnitude a = UnscaledMagnitude(dividend);
  const Magnitude b = UnscaledMagnitude(divisor);
  if (b == 0) return std::nullopt;
  Magnitude quotient = a / b;
  Magnitude remainder = a % b;
  for (int digits = scale - ScaleOf(dividend) + ScaleOf(divisor); digits > 0; --digits) {
    if (quotient >= limit / 10) return std::nullopt;
    quotient *= 10;
    // Ten times the remainder may not fit in 128 bits, but twice the divisor does.
    const Magnitude step = std::exchange(remainder, 0);
    for (int i = 0; i < 10; ++i) {
      remainder += step;
      if (remainder < b) continue;
      remainder -= b;
      ++quotient;
    }
  }
  if (2 * remainder >= b) ++quotient;
  if (quotient >= limit) return std::nullopt;
  const auto magnitude = static_cast<Int128>(quotient);
  return DecimalText(dividend.starts_with('-') == divisor.starts_with('-') ? magnitude : -magnitude, scale);
}

// The same pattern with a backslash as its escape. NULL if either is wrong.
std::optional<std::string> LikePattern(std::string_view pattern, std::string_view escape) {
  if (CountCodePoints(escape) != 1) return std::nullopt;
  std::string rewritten;
  while (!pattern.empty()) {
    const bool escaped = ConsumePrefix(pattern, escape);
    if (pattern.empty()) return std::nullopt;
    const std::string_view next = TakeFirst(pattern);
    if (escaped && next != "%" && next != "_" && next != escape) return std::nullopt;
    if (escaped || next == "\\") rewritten += '\\';
    rewritten += next;
  }
  return rewritten;
}

}  // namespace

void AddOperators(Registry& registry) {
  registry.Add<Raise>("firn_raise");
  registry.Add<All>("firn_all");
  registry.Add<DivideDecimals>("firn_divide_decimals");
  registry.Add<LikePattern>("firn_like_pattern");
}

}  // namespace firn::sql::natives
