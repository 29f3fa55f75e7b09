#include "platform/aws/canonical.h"

#include <algorithm>

#include "platform/base/digest.h"
#include "platform/base/encoding.h"
#include "platform/base/text.h"
#include "platform/http/path.h"

namespace firn::aws {
namespace {

std::string CanonicalQuery(const http::Fields& query) {
  std::vector<http::Fields::Field> pairs;
  for (const auto& [name, value] : query) {
    if (name != "X-Amz-Signature") pairs.emplace_back(PercentEncode(name), PercentEncode(value));
  }
  std::ranges::sort(pairs);
  std::string text;
  for (const auto& [name, value] : pairs) text.append(text.empty() ? "" : "&").append(name).append("=").append(value);
  return text;
}

std::string CanonicalHeaders(const http::Request& request, const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text.append(name).append(":");
    for (char c : Join(request.headers.All(name), ",")) {
      if (c == '\t') c = ' ';
      if (c != ' ' || text.back() != ' ') text += c;
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string DateOf(const Signature& signature) { return FormatCompactTime(signature.signed_at).substr(0, 8); }

std::string SigningKey(const Signature& signature, std::string_view secret) {
  std::string key = HmacSha256("AWS4" + std::string(secret), DateOf(signature));
  key = HmacSha256(key, signature.region);
  key = HmacSha256(key, signature.service);
  return HmacSha256(key, "aws4_request");
}

std::string ScopeOf(const Signature& signature) {
  return fmt::format("{}/{}/{}/aws4_request", DateOf(signature), signature.region, signature.service);
}

std::string SignText(const Signature& signature, std::string_view key, std::string_view algorithm,
                     std::string_view hashes) {
  return ToHex(HmacSha256(key, fmt::format("{}\n{}\n{}\n{}", algorithm, FormatCompactTime(signature.signed_at),
                                           ScopeOf(signature), hashes)));
}

std::vector<std::string> CanonicalPaths(const http::Request& request, std::string_view service) {
  if (service != "s3") return {PercentEncode(request.path, "/")};
  return {request.path, PercentEncode(http::DecodePath(request.path), "/")};
}

std::string CanonicalRequest(const http::Request& request, const Signature& signature, std::string_view path,
                             std::string_view payload_hash) {
  return fmt::format("{}\n{}\n{}\n{}\n{}\n{}", request.method, path, CanonicalQuery(request.query),
                     CanonicalHeaders(request, signature.signed_headers), Join(signature.signed_headers, ";"),
                     payload_hash);
}

}  // namespace firn::aws
