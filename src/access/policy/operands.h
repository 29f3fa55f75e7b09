#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// The values that conditions compare, other than texts.
namespace firn::access::policy {

// An integer or a decimal. The type holds every 64-bit integer exactly.
std::optional<long double> ParseNumber(std::string_view text);

// Milliseconds since 1970, from seconds since then or from ISO 8601. Without a zone a time is in UTC.
std::optional<long double> ParseDate(std::string_view text);

// A range of IPv4 or IPv6 addresses.
struct Network {
  bool is_v6 = false;
  std::array<uint8_t, 16> bytes{};
  int prefix_bits = 0;

  // In CIDR's notation, or one address. An IPv4 address that is written as IPv6 counts as IPv4.
  static std::optional<Network> Parse(std::string_view text);
  bool Contains(const Network& other) const;
};

}  // namespace firn::access::policy
