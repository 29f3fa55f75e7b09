#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

// Hashes and checksums. Every result is raw bytes, big-endian.
namespace firn {

enum class Algorithm { kCrc32, kCrc32c, kCrc64Nvme, kMd5, kSha1, kSha256, kSha512, kXxHash64, kXxHash3, kXxHash128 };

class Hasher {
 public:
  static std::unique_ptr<Hasher> For(Algorithm algorithm);

  virtual ~Hasher() = default;
  virtual void Update(std::string_view bytes) = 0;
  // Call once.
  virtual std::string Finish() = 0;
};

std::string Digest(Algorithm algorithm, std::string_view bytes);
std::string Sha256Hex(std::string_view bytes);
std::string HmacSha256(std::string_view key, std::string_view message);

bool IsCrc(Algorithm algorithm);

// The CRC of two pieces joined, from the CRC of each.
std::string CombineCrcs(Algorithm algorithm, std::string_view first, std::string_view second, uint64_t second_bytes);

// Takes the same time wherever the two differ.
bool SecretsEqual(std::string_view a, std::string_view b);

}  // namespace firn
