// Binary values, their encodings and their hashes.

#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"
#include "sql/natives/adapter.h"

namespace firn::sql::natives {
namespace {

BytesView Slice(BytesView bytes, int64_t start, int64_t length) {
  const auto size = static_cast<int64_t>(bytes.size());
  if (start == 0 || length <= 0 || start > size || start < -size) return {};
  return {bytes.substr(static_cast<size_t>(start > 0 ? start - 1 : size + start), static_cast<size_t>(length))};
}

Bytes Reverse(BytesView bytes) { return {{bytes.rbegin(), bytes.rend()}}; }

template <bool kLeft>
Bytes Pad(BytesView bytes, int64_t length, BytesView padding) {
  if (length < 0 || length > INT32_MAX) BadArgument("Target length must be in the range [0..2147483647]");
  if (padding.empty()) BadArgument("Padding bytes must not be empty");
  const auto size = static_cast<size_t>(length);
  if (size <= bytes.size()) return {std::string(bytes.substr(0, size))};
  CheckTextSize(size);
  std::string filler;
  while (filler.size() < size - bytes.size()) filler += padding;
  filler.resize(size - bytes.size());
  return {kLeft ? filler.append(bytes) : filler.insert(0, bytes)};
}

Bytes Unhex(BytesView text) {
  std::optional<std::string> bytes = FromHex(text);
  if (!bytes) BadArgument("invalid hex: the text must be pairs of the digits 0-9, a-f and A-F");
  return {std::move(*bytes)};
}

// An encoding of RFC 4648.
struct Radix {
  std::string_view alphabet;
  unsigned bits;
  size_t group;  // Padding fills the last group of characters.
};

constexpr Radix kBase64{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6, 4};
constexpr Radix kBase64Url{"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", 6, 4};
constexpr Radix kBase32{"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, 8};

template <const Radix& kRadix>
std::string Encode(BytesView bytes) {
  CheckTextSize(bytes.size() * 8 / kRadix.bits);
  std::string text;
  unsigned pending = 0;
  unsigned count = 0;
  const auto emit = [&](unsigned value) { text += kRadix.alphabet[value % kRadix.alphabet.size()]; };
  for (const char byte : bytes) {
    pending = pending << 8 | static_cast<uint8_t>(byte);
    for (count += 8; count >= kRadix.bits; count -= kRadix.bits) emit(pending >> (count - kRadix.bits));
  }
  if (count > 0) emit(pending << (kRadix.bits - count));
  while (text.size() % kRadix.group != 0) text += '=';
  return text;
}

// Padding may be left out. Base 64 with padding must have just the right amount.
template <const Radix& kRadix>
Bytes Decode(BytesView text) {
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  const size_t padding = text.size() - digits.size();
  if (kRadix.bits == 6 && padding > 0 && (padding > 2 || text.size() % kRadix.group != 0)) {
    BadArgument("Input has wrong padding for base 64");
  }
  Bytes bytes;
  unsigned pending = 0;
  unsigned count = 0;
  for (const char digit : digits) {
    const size_t value = kRadix.alphabet.find(digit);
    if (value == std::string_view::npos) {
      BadArgument("Illegal base{} character {:x}", kRadix.alphabet.size(), static_cast<uint8_t>(digit));
    }
    pending = pending << kRadix.bits | static_cast<unsigned>(value);
    count += kRadix.bits;
    if (count >= 8) {
      count -= 8;
      bytes += static_cast<char>(pending >> count);
    }
  }
  if (count >= kRadix.bits) BadArgument("Invalid input length {}", digits.size());
  return bytes;
}

template <typename T>
Bytes ToBigEndian(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) value = std::numeric_limits<T>::quiet_NaN();
  }
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  return {{bytes.rbegin(), bytes.rend()}};
}

template <typename T>
T FromBigEndian(BytesView bytes) {
  if (bytes.size() != sizeof(T)) BadArgument("expected {}-byte input, but got instead: {}", sizeof(T), bytes.size());
  std::array<char, sizeof(T)> reversed{};
  std::ranges::reverse_copy(bytes, reversed.begin());
  return std::bit_cast<T>(reversed);
}

template <Algorithm kAlgorithm>
Bytes Hash(BytesView bytes) {
  return {Digest(kAlgorithm, bytes)};
}

int64_t Crc32(BytesView bytes) { return FromBigEndian<uint32_t>({Digest(Algorithm::kCrc32, bytes)}); }

Bytes Hmac(std::string_view algorithm, BytesView bytes, BytesView key) {
  if (key.empty()) BadArgument("The key may not be empty");
  std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
  size_t size = 0;
  const unsigned char* done =
      EVP_Q_mac(nullptr, "HMAC", nullptr, std::string(algorithm).c_str(), nullptr, key.data(), key.size(),
                reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), mac.data(), mac.size(), &size);
  FIRN_CHECK(done != nullptr);
  return {{mac.data(), mac.data() + size}};
}

// MurmurHash3, in its variant of 128 bits for x64, with seed 0.
Bytes Murmur3(BytesView bytes) {
  constexpr uint64_t kFirst = 0x87c37b91114253d5;
  constexpr uint64_t kSecond = 0x4cf5ad432745937f;
  uint64_t low = 0;
  uint64_t high = 0;
  for (size_t at = 0; at < bytes.size(); at += 16) {
    std::array<uint64_t, 2> block{};
    const bool is_whole = bytes.copy(reinterpret_cast<char*>(block.data()), 16, at) == 16;
    low ^= std::rotl(block[0] * kFirst, 31) * kSecond;
    if (is_whole) low = (std::rotl(low, 27) + high) * 5 + 0x52dce729;
    high ^= std::rotl(block[1] * kSecond, 33) * kFirst;
    if (is_whole) high = (std::rotl(high, 31) + low) * 5 + 0x38495ab5;
  }
  const auto mix = [](uint64_t value) {
    value = (value ^ value >> 33) * 0xff51afd7ed558ccd;
    value = (value ^ value >> 33) * 0xc4ceb9fe1a85ec53;
    return value ^ value >> 33;
  };
  high ^= bytes.size();
  low = (low ^ bytes.size()) + high;
  high = mix(high + low);
  low = mix(low) + high;
  const auto hash = std::bit_cast<std::array<char, 16>>(std::array<uint64_t, 2>{low, high + low});
  return {{hash.begin(), hash.end()}};
}

}  // namespace

void AddBinary(Registry& registry) {
  registry.Add<Slice>("firn_substr_bytes");
  registry.Add<Reverse>("firn_reverse_bytes");
  registry.Add<Pad<true>>("firn_lpad_bytes");
  registry.Add<Pad<false>>("firn_rpad_bytes");
  registry.Add<Unhex>("firn_from_hex");
  registry.Add<Encode<kBase64>>("firn_to_base64");
  registry.Add<Decode<kBase64>>("firn_from_base64");
  registry.Add<Encode<kBase64Url>>("firn_to_base64url");
  registry.Add<Decode<kBase64Url>>("firn_from_base64url");
  registry.Add<Encode<kBase32>>("firn_to_base32");
  registry.Add<Decode<kBase32>>("firn_from_base32");
  registry.Add<ToBigEndian<int32_t>>("firn_to_big_endian_32");
  registry.Add<FromBigEndian<int32_t>>("firn_from_big_endian_32");
  registry.Add<ToBigEndian<int64_t>>("firn_to_big_endian_64");
  registry.Add<FromBigEndian<int64_t>>("firn_from_big_endian_64");
  registry.Add<ToBigEndian<float>>("firn_to_ieee754_32");
  registry.Add<FromBigEndian<float>>("firn_from_ieee754_32");
  registry.Add<ToBigEndian<double>>("firn_to_ieee754_64");
  registry.Add<FromBigEndian<double>>("firn_from_ieee754_64");
  registry.Add<Hash<Algorithm::kMd5>>("firn_md5");
  registry.Add<Hash<Algorithm::kSha1>>("firn_sha1");
  registry.Add<Hash<Algorithm::kSha256>>("firn_sha256");
  registry.Add<Hash<Algorithm::kSha512>>("firn_sha512");
  registry.Add<Hash<Algorithm::kXxHash64>>("firn_xxhash64");
  registry.Add<Crc32>("firn_crc32");
  registry.Add<Hmac>("firn_hmac");
  registry.Add<Murmur3>("firn_murmur3");
}

}  // namespace firn::sql::natives
