#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/base/digest.h"
#include "platform/http/message.h"

namespace firn::aws {

// S3's name for it, such as "CRC64NVME".
std::string_view AlgorithmName(Algorithm algorithm);
// In any letter case. Fails with kInvalid.
Algorithm ParseAlgorithm(std::string_view name);
// Such as "x-amz-checksum-crc64nvme".
std::string ChecksumHeader(Algorithm algorithm);

struct Checksum {
  Algorithm algorithm;
  std::string digest;
  int parts = 0;  // Above 0 for a composite: the digest of that many parts' digests.

  // Reads and prints S3's form: base64, with "-N" after a composite.
  static Checksum Parse(Algorithm algorithm, std::string_view text);
  std::string ToString() const;

  // The one x-amz-checksum-ALGORITHM among the headers, if there is one.
  static std::optional<Checksum> In(const http::Fields& headers);
};

// Fails with kBadDigest.
void CheckDigest(Algorithm algorithm, std::string_view claimed, std::string_view computed);

}  // namespace firn::aws
