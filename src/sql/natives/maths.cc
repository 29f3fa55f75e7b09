// Mathematics, where DuckDB fails or rounds otherwise than Java.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <numbers>

#include "platform/base/text.h"
#include "sql/natives/adapter.h"
#include "sql/natives/java_text.h"

namespace firn::sql::natives {
namespace {

// Outside their domains these give NaN or an infinity.
double Sqrt(double x) noexcept { return std::sqrt(x); }
double Ln(double x) noexcept { return std::log(x); }
double Log10(double x) noexcept { return std::log10(x); }
double Sin(double x) noexcept { return std::sin(x); }
double Cos(double x) noexcept { return std::cos(x); }
double Tan(double x) noexcept { return std::tan(x); }
double Asin(double x) noexcept { return std::asin(x); }
double Acos(double x) noexcept { return std::acos(x); }

double Power(double base, double exponent) noexcept {
  return std::abs(base) == 1 && !std::isfinite(exponent) ? std::nan("") : std::pow(base, exponent);
}

// In double precision, glibc's is a unit in the last place off for cubes such as 27.
double Cbrt(double x) noexcept { return static_cast<double>(std::cbrt(static_cast<long double>(x))); }

double Round(double x, int32_t decimals) noexcept {
  const double factor = std::pow(10, decimals);
  const double scaled = (x < 0 ? -x : x + 0.0) * factor;
  if (!std::isfinite(x) || std::isinf(scaled)) return x;
  return (x < 0 ? -1 : 1) * ((std::isnan(scaled) ? 0 : std::round(scaled)) / factor);
}

Int128 DropDigits(Int128 value, int64_t digits, bool rounds) {
  constexpr int64_t kMaxDigits = 38;
  if (digits > kMaxDigits) return 0;
  Int128 unit = 1;
  for (; digits > 0; --digits) unit *= 10;
  const Int128 dropped = value % unit;
  const Int128 size = dropped < 0 ? -dropped : dropped;
  if (!rounds || size < unit - size) return value - dropped;
  return value - dropped + (value < 0 ? -unit : unit);
}

Int128 RoundInteger(Int128 value, int32_t decimals, int32_t bits) {
  const Int128 rounded = DropDigits(value, -int64_t{decimals}, true);
  const Int128 limit = Int128{1} << (bits - 1);
  if (decimals < -18 || rounded >= limit || rounded < -limit) {
    Refuse("NUMERIC_VALUE_OUT_OF_RANGE", {}, "rounding {} to {} places overflows", value, decimals);
  }
  return rounded;
}

// Decimals come and go as text, since a native has one result type.
std::string RoundDecimal(std::string_view text, int32_t decimals, bool rounds) {
  const bool is_negative = ConsumePrefix(text, "-");
  const size_t scale = SplitOnce(text, '.').second.size();
  Int128 unscaled = 0;
  for (const char digit : text) {
    if (digit != '.') unscaled = unscaled * 10 + (digit - '0');
  }
  std::string digits =
      fmt::format("{:0{}}", DropDigits(unscaled, static_cast<int64_t>(scale) - decimals, rounds), scale + 1);
  if (digits.size() - std::min(digits.find_first_not_of('0'), digits.size()) > 38) {
    Refuse("NUMERIC_VALUE_OUT_OF_RANGE", {}, "decimal overflow");
  }
  return digits.insert(digits.size() - scale, scale > 0 ? "." : "").insert(0, is_negative ? "-" : "");
}

int RadixOf(int64_t radix) {
  if (radix < 2 || radix > 36) BadArgument("Radix must be between 2 and 36");
  return static_cast<int>(radix);
}

std::string ToBase(int64_t value, int64_t radix) {
  std::array<char, 65> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, RadixOf(radix)).ptr};
}

int64_t FromBase(std::string_view text, int64_t radix) {
  const std::string_view digits = text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
  const std::optional<int64_t> value = ParseInteger(digits, RadixOf(radix));
  if (!value) BadArgument("Not a valid base-{} number: {}", radix, Excerpt(text));
  return *value;
}

int64_t WidthBucket(double x, double first, double last, int64_t buckets) {
  if (buckets <= 0) BadArgument("bucketCount must be greater than 0");
  if (std::isnan(x)) BadArgument("operand must not be NaN");
  if (!std::isfinite(first) || !std::isfinite(last)) BadArgument("bounds must be finite");
  if (first == last) BadArgument("bounds cannot equal each other");
  if (buckets == INT64_MAX) Refuse("NUMERIC_VALUE_OUT_OF_RANGE", {}, "there are too many buckets");
  const auto [lower, upper] = std::minmax(first, last);
  int64_t bucket = x < lower ? 0 : buckets + 1;
  if (x >= lower && x < upper) {
    const double place = static_cast<double>(buckets) * (x - lower) / (upper - lower) + 1;
    bucket = place < 0x1p63 ? static_cast<int64_t>(place) : buckets;
  }
  return first > last ? buckets - bucket + 1 : bucket;
}

int64_t BucketAmong(double x, const std::vector<std::optional<double>>& bins) {
  if (bins.empty()) BadArgument("Bins cannot be an empty array");
  if (std::isnan(x)) BadArgument("Operand cannot be NaN");
  if (!std::ranges::all_of(bins, [](std::optional<double> bin) { return bin && std::isfinite(*bin); })) {
    BadArgument("Bin value must be finite");
  }
  if (!std::ranges::is_sorted(bins)) BadArgument("Bin values are not sorted in ascending order");
  return std::ranges::upper_bound(bins, std::optional(x)) - bins.begin();
}

template <int kSide>
double WilsonInterval(int64_t successes, int64_t trials, double z) {
  if (successes < 0) BadArgument("number of successes must not be negative");
  if (trials <= 0) BadArgument("number of trials must be positive");
  if (successes > trials) BadArgument("number of successes must not be larger than number of trials");
  if (!(z >= 0)) BadArgument("z-score must not be negative");
  const auto n = static_cast<double>(trials);
  const double p = static_cast<double>(successes) / n;
  return (p + z * z / (2 * n) + kSide * z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n))) / (1 + z * z / n);
}

double NormalCdf(double mean, double deviation, double x) {
  if (!(deviation > 0)) BadArgument("standardDeviation must be greater than 0");
  return 0.5 * (1 + std::erf((x - mean) / (deviation * std::numbers::sqrt2)));
}

int64_t BitCount(int64_t value, int64_t bits) {
  if (bits < 2 || bits > 64) BadArgument("Bits specified in bit_count must be between 2 and 64, got {}", bits);
  const uint64_t kept = static_cast<uint64_t>(value) << (64 - bits);
  if (static_cast<int64_t>(kept) >> (64 - bits) != value) {
    BadArgument("Number must be representable with the bits specified. {} cannot be represented with {} bits", value,
                bits);
  }
  return std::popcount(kept);
}

enum class Shift { kLeft, kRight, kRightArithmetic };

// The value has only so many bits. A shift's low six bits count, as in Java, but one of 64 or more shifts all out.
template <Shift kShift>
int64_t ShiftBits(int64_t value, int32_t shift, int32_t bits) noexcept {
  if (shift >= 64) return kShift == Shift::kRightArithmetic && value < 0 ? -1 : 0;
  shift &= 63;
  if (kShift == Shift::kRightArithmetic) return value >> shift;
  const int spare = 64 - bits;
  const uint64_t top = static_cast<uint64_t>(value) << spare;
  return static_cast<int64_t>(kShift == Shift::kLeft ? top << shift : top >> shift) >> spare;
}

}  // namespace

void AddMaths(Registry& registry) {
  registry.Add<DoubleText>("firn_double_text");
  registry.Add<RealText>("firn_real_text");
  registry.Add<Sqrt>("firn_sqrt");
  registry.Add<Cbrt>("firn_cbrt");
  registry.Add<Ln>("firn_ln");
  registry.Add<Log10>("firn_log10");
  registry.Add<Sin>("firn_sin");
  registry.Add<Cos>("firn_cos");
  registry.Add<Tan>("firn_tan");
  registry.Add<Asin>("firn_asin");
  registry.Add<Acos>("firn_acos");
  registry.Add<Power>("firn_power");
  registry.Add<Round>("firn_round");
  registry.Add<RoundInteger>("firn_round_integer");
  registry.Add<RoundDecimal>("firn_round_decimal");
  registry.Add<ToBase>("firn_to_base");
  registry.Add<FromBase>("firn_from_base");
  registry.Add<WidthBucket>("firn_width_bucket");
  registry.Add<BucketAmong>("firn_bucket_among");
  registry.Add<WilsonInterval<-1>>("firn_wilson_lower");
  registry.Add<WilsonInterval<1>>("firn_wilson_upper");
  registry.Add<NormalCdf>("firn_normal_cdf");
  registry.Add<BitCount>("firn_bit_count");
  registry.Add<ShiftBits<Shift::kLeft>>("firn_shift_left");
  registry.Add<ShiftBits<Shift::kRight>>("firn_shift_right");
  registry.Add<ShiftBits<Shift::kRightArithmetic>>("firn_shift_right_arithmetic");
}

}  // namespace firn::sql::natives
