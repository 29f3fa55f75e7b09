#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/aws/sigv4.h"

// The steps of SigV4 that signing and verifying share.
namespace firn::aws {

inline constexpr std::string_view kAlgorithm = "AWS4-HMAC-SHA256";

std::string DateOf(const Signature& signature);
std::string ScopeOf(const Signature& signature);
std::string SigningKey(const Signature& signature, std::string_view secret);
std::string SignText(const Signature& signature, std::string_view key, std::string_view algorithm,
                     std::string_view hashes);

// S3 signs the path encoded once, and clients differ on whether they encode what they send. Other services encode
// what was sent once more. The usual form comes first.
std::vector<std::string> CanonicalPaths(const http::Request& request, std::string_view service);
std::string CanonicalRequest(const http::Request& request, const Signature& signature, std::string_view path,
                             std::string_view payload_hash);

}  // namespace firn::aws
