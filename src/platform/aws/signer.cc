#include "platform/aws/signer.h"

#include <algorithm>

#include "platform/aws/canonical.h"
#include "platform/base/digest.h"
#include "platform/base/text.h"

namespace firn::aws {

void Signer::Sign(http::Request& request, std::string_view service, std::string_view payload_hash, Instant now) const {
  request.headers.Add("x-amz-date", FormatCompactTime(now));
  request.headers.Add("x-amz-content-sha256", std::string(payload_hash));
  if (!session_token.empty()) request.headers.Add("x-amz-security-token", session_token);

  Signature signature{.region = region, .service = std::string(service), .signed_at = now};
  for (const auto& [name, value] : request.headers) signature.signed_headers.push_back(name);
  std::ranges::sort(signature.signed_headers);
  const std::string path = CanonicalPaths(request, service).front();
  const std::string hash = Sha256Hex(CanonicalRequest(request, signature, path, payload_hash));
  const std::string value = SignText(signature, SigningKey(signature, credentials.secret), kAlgorithm, hash);
  request.headers.Add("authorization", fmt::format("{} Credential={}/{}, SignedHeaders={}, Signature={}", kAlgorithm,
                                                   credentials.access_key_id, ScopeOf(signature),
                                                   Join(signature.signed_headers, ";"), value));
}

}  // namespace firn::aws
