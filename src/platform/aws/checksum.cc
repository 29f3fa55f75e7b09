#include "platform/aws/checksum.h"

#include <array>

#include "platform/base/encoding.h"
#include "platform/base/text.h"

namespace firn::aws {
namespace {

constexpr std::string_view kHeaderPrefix = "x-amz-checksum-";

// In the order of Algorithm.
constexpr std::array<std::string_view, 10> kNames = {"CRC32",  "CRC32C", "CRC64NVME", "MD5",     "SHA1",
                                                     "SHA256", "SHA512", "XXHASH64",  "XXHASH3", "XXHASH128"};

}  // namespace

std::string_view AlgorithmName(Algorithm algorithm) { return kNames.at(static_cast<size_t>(algorithm)); }

Algorithm ParseAlgorithm(std::string_view name) {
  for (size_t i = 0; i < kNames.size(); ++i) {
    if (EqualsIgnoringCase(kNames[i], name)) return static_cast<Algorithm>(i);
  }
  Fail(Code::kInvalid, "unknown checksum algorithm \"{}\"", Excerpt(name));
}

std::string ChecksumHeader(Algorithm algorithm) {
  return std::string(kHeaderPrefix) + AsciiLower(AlgorithmName(algorithm));
}

Checksum Checksum::Parse(Algorithm algorithm, std::string_view text) {
  const auto [base64, suffix] = SplitOnce(text, '-');
  std::optional<std::string> digest = FromBase64(base64);
  const std::optional<int> parts = suffix.empty() ? 0 : ParseInteger<int>(suffix);
  if (!digest || !parts) Fail(Code::kBadDigest, "the {} checksum is not base64", AlgorithmName(algorithm));
  return {algorithm, std::move(*digest), *parts};
}

std::string Checksum::ToString() const { return ToBase64(digest) + (parts > 0 ? fmt::format("-{}", parts) : ""); }

std::optional<Checksum> Checksum::In(const http::Fields& headers) {
  std::optional<Checksum> found;
  for (const auto& [header, value] : headers) {
    std::string_view name = header;
    if (!ConsumePrefix(name, kHeaderPrefix) || name == "algorithm" || name == "mode" || name == "type") continue;
    if (found) Fail(Code::kInvalid, "a request may carry only one x-amz-checksum- value");
    found = Parse(ParseAlgorithm(name), value);
  }
  return found;
}

void CheckDigest(Algorithm algorithm, std::string_view claimed, std::string_view computed) {
  if (claimed == computed) return;
  Fail(Code::kBadDigest, "the {} checksum given is {}, but that of the content is {}", AlgorithmName(algorithm),
       Excerpt(ToBase64(claimed)), ToBase64(computed));
}

}  // namespace firn::aws
