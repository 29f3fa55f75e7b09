#include "access/policy/operands.h"

#include <arpa/inet.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "platform/base/text.h"

namespace firn::access::policy {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Takes the separator and two digits after it from the start of the text.
std::optional<int> TakeField(std::string_view& text, std::string_view separator, int highest) {
  std::string_view rest = text;
  if (!ConsumePrefix(rest, separator) || rest.size() < 2 || !HasOnly(rest.substr(0, 2), kDigits)) return std::nullopt;
  const std::optional<int> value = ParseInteger<int>(rest.substr(0, 2));
  if (value > highest) return std::nullopt;
  text = rest.substr(2);
  return value;
}

// The seconds that hh:mm come to.
std::optional<int> TakeHoursAndMinutes(std::string_view& text, std::string_view separator) {
  const std::optional<int> hours = TakeField(text, separator, 23);
  const std::optional<int> minutes = TakeField(text, ":", 59);
  if (!hours || !minutes) return std::nullopt;
  return (*hours * 3600) + (*minutes * 60);
}

// The seconds from midnight in UTC to "Thh:mm[:ss[.s]][zone]".
std::optional<long double> ParseTime(std::string_view text) {
  const std::optional<int> minute = TakeHoursAndMinutes(text, "T");
  if (!minute) return std::nullopt;
  long double seconds = *minute + TakeField(text, ":", 59).value_or(0);
  if (text.starts_with('.')) {
    const std::string_view digits = text.substr(0, text.find_first_not_of(kDigits, 1));
    const std::optional<long double> fraction = ParseNumber("0" + std::string(digits));
    if (!fraction) return std::nullopt;
    seconds += *fraction;
    text.remove_prefix(digits.size());
  }
  if (text.empty() || text == "Z") return seconds;
  const bool west = text.starts_with('-');
  const std::optional<int> offset = TakeHoursAndMinutes(text, west ? "-" : "+");
  if (!offset || !text.empty()) return std::nullopt;
  return seconds + (west ? *offset : -*offset);
}

}  // namespace

std::optional<long double> ParseNumber(std::string_view text) {
  std::string_view digits = text;
  ConsumePrefix(digits, "-");
  const auto [whole, fraction] = SplitOnce(digits, '.');
  if (whole.empty() || digits.ends_with('.') || !HasOnly(whole, kDigits) || !HasOnly(fraction, kDigits)) {
    return std::nullopt;
  }
  long double value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) return std::nullopt;
  return value;
}

std::optional<long double> ParseDate(std::string_view text) {
  if (const std::optional<long double> seconds = ParseNumber(text)) return std::round(*seconds * 1000);
  const std::optional<int> year = ParseInteger<int>(text.substr(0, 4));
  if (!year || text.size() < 4) return std::nullopt;
  text.remove_prefix(4);
  const std::optional<int> month = TakeField(text, "-", 12);
  const std::optional<int> day = text.empty() ? 1 : TakeField(text, "-", 31);
  const std::optional<long double> time = text.empty() ? 0 : ParseTime(text);
  if (!month || !day || !time) return std::nullopt;
  const std::chrono::year_month_day date = std::chrono::year(*year) / *month / *day;
  if (!date.ok()) return std::nullopt;
  const auto midnight = std::chrono::sys_seconds(std::chrono::sys_days(date)).time_since_epoch().count();
  return std::round((static_cast<long double>(midnight) + *time) * 1000);
}

std::optional<Network> Network::Parse(std::string_view text) {
  const auto [address, bits] = SplitOnce(text, '/');
  Network network{.is_v6 = address.find(':') != std::string_view::npos};
  if (!HasOnly(address, "0123456789abcdefABCDEF.:") ||
      inet_pton(network.is_v6 ? AF_INET6 : AF_INET, std::string(address).c_str(), network.bytes.data()) != 1) {
    return std::nullopt;
  }
  const int all_bits = network.is_v6 ? 128 : 32;
  network.prefix_bits = address.size() == text.size() ? all_bits : ParseInteger<int>(bits).value_or(-1);
  if (network.prefix_bits < 0 || network.prefix_bits > all_bits) return std::nullopt;
  constexpr Network kMappedV4{true, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}, 96};
  if (!kMappedV4.Contains(network)) return network;
  Network v4{.prefix_bits = network.prefix_bits - kMappedV4.prefix_bits};
  std::copy(network.bytes.end() - 4, network.bytes.end(), v4.bytes.begin());
  return v4;
}

bool Network::Contains(const Network& other) const {
  if (is_v6 != other.is_v6 || other.prefix_bits < prefix_bits) return false;
  const int whole_bytes = prefix_bits / 8;
  const int more_bits = prefix_bits % 8;
  if (!std::equal(bytes.begin(), bytes.begin() + whole_bytes, other.bytes.begin())) return false;
  return more_bits == 0 || (bytes.at(whole_bytes) ^ other.bytes.at(whole_bytes)) >> (8 - more_bits) == 0;
}

}  // namespace firn::access::policy
