#include "platform/aws/sigv4.h"

#include <algorithm>

#include "platform/aws/arn.h"
#include "platform/aws/canonical.h"
#include "platform/base/digest.h"
#include "platform/base/text.h"

namespace firn::aws {
namespace {

constexpr std::chrono::seconds kMaxPresignedLife = std::chrono::days(7);

// The same three parts come from the Authorization header or from the query.
struct Claims {
  std::string_view credential;
  std::string_view signed_headers;
  std::string_view signature;
};

Claims ClaimsOf(const http::Request& request) {
  if (request.query.Has("X-Amz-Algorithm")) {
    return {request.query.Get("X-Amz-Credential"), request.query.Get("X-Amz-SignedHeaders"),
            request.query.Get("X-Amz-Signature")};
  }
  Claims claims;
  for (const std::string_view part : Split(SplitOnce(request.headers.Get("authorization"), ' ').second, ',')) {
    const auto [name, value] = SplitOnce(Trim(part), '=');
    if (name == "Credential") claims.credential = value;
    if (name == "SignedHeaders") claims.signed_headers = value;
    if (name == "Signature") claims.signature = value;
  }
  return claims;
}

[[noreturn]] void Malformed(std::string_view why) { Fail(Code::kMalformedSignature, "malformed signature: {}", why); }

std::optional<Instant> SigningTime(const http::Request& request, bool presigned) {
  if (presigned) return ParseCompactTime(request.query.Get("X-Amz-Date"));
  if (const auto date = request.headers.Find("x-amz-date")) return ParseCompactTime(*date);
  return ParseHttpDate(request.headers.Get("date"));
}

// In S3 an x-amz- header can turn a request into another one, such as an upload into a copy.
void CheckAmzHeadersAreSigned(const http::Request& request, const Signature& signature) {
  for (const auto& [name, value] : request.headers) {
    if (!name.starts_with("x-amz-") || name == "x-amz-content-sha256") continue;
    if (std::ranges::find(signature.signed_headers, name) == signature.signed_headers.end()) {
      Fail(Code::kAccessDenied, "the header {} is present but not signed", Excerpt(name));
    }
  }
}

}  // namespace

std::optional<Signature> Signature::Of(const http::Request& request) {
  const auto query_algorithm = request.query.Find("X-Amz-Algorithm");
  const std::string_view algorithm =
      query_algorithm.value_or(SplitOnce(request.headers.Get("authorization"), ' ').first);
  if (algorithm == "AWS" || request.query.Has("AWSAccessKeyId")) {
    Malformed("Signature Version 2 is not accepted; use Version 4 (in boto3, Config(signature_version=\"s3v4\"))");
  }
  if (!query_algorithm && !algorithm.starts_with("AWS4")) return std::nullopt;
  if (algorithm != kAlgorithm) Malformed(fmt::format("the algorithm must be {}", kAlgorithm));

  const Claims claims = ClaimsOf(request);
  const std::vector<std::string_view> scope = Split(claims.credential, '/');
  if (scope.size() != 5 || scope[4] != "aws4_request")
    Malformed("Credential must be KEY/DATE/REGION/SERVICE/aws4_request");
  if (!IsRegionName(scope[2])) Malformed(fmt::format("\"{}\" is not a region", Excerpt(scope[2])));
  if (claims.signature.empty()) Malformed("Signature is missing");
  const std::optional<Instant> signed_at = SigningTime(request, query_algorithm.has_value());
  if (!signed_at) Malformed("X-Amz-Date must be given, as in 20260131T080000Z");

  Signature signature{.access_key_id = std::string(scope[0]),
                      .region = std::string(scope[2]),
                      .service = std::string(scope[3]),
                      .signed_at = *signed_at,
                      .value = std::string(claims.signature)};
  signature.session_token =
      query_algorithm ? request.query.Get("X-Amz-Security-Token") : request.headers.Get("x-amz-security-token");
  if (scope[1] != DateOf(signature)) Malformed("the date in Credential is not that of X-Amz-Date");
  for (const std::string_view name : Split(claims.signed_headers, ';')) signature.signed_headers.emplace_back(name);
  if (std::ranges::count(signature.signed_headers, "host") == 0) Malformed("SignedHeaders must include host");
  if (query_algorithm) {
    const std::chrono::seconds life(ParseInteger(request.query.Get("X-Amz-Expires")).value_or(-1));
    if (life.count() < 0 || life > kMaxPresignedLife) Malformed("X-Amz-Expires must be 0 to 604800 seconds");
    signature.expires_after = life;
  }
  return signature;
}

std::string SignedService(const http::Request& request) {
  const std::vector<std::string_view> scope = Split(ClaimsOf(request).credential, '/');
  return scope.size() >= 4 ? std::string(scope[3]) : "";
}

Verifier::Verifier(Signature signature, std::string_view secret)
    : signature_(std::move(signature)), key_(SigningKey(signature_, secret)), previous_(signature_.value) {}

void Verifier::CheckTime(Instant now) const {
  const std::chrono::minutes tolerance(signature_.service == "s3" ? 15 : 5);
  const Millis age = now - signature_.signed_at;
  if (signature_.expires_after && age > *signature_.expires_after) Fail(Code::kAccessDenied, "the request has expired");
  if (age < -tolerance || (!signature_.expires_after && age > tolerance)) {
    Fail(Code::kClockSkew, "Signature expired: it was made at {}, over {} minutes from the server's time, {}",
         FormatCompactTime(signature_.signed_at), tolerance.count(), FormatCompactTime(now));
  }
}

void Verifier::CheckRequest(const http::Request& request, std::string_view payload_hash) const {
  if (signature_.service == "s3") CheckAmzHeadersAreSigned(request, signature_);
  for (const std::string& path : CanonicalPaths(request, signature_.service)) {
    const std::string hash = Sha256Hex(CanonicalRequest(request, signature_, path, payload_hash));
    if (SecretsEqual(SignText(signature_, key_, kAlgorithm, hash), signature_.value)) return;
  }
  Fail(Code::kBadSignature, "the signature does not match the request; check the secret key");
}

void Verifier::CheckChunk(std::string_view sha256_hex, std::string_view claimed) {
  static const std::string empty_hash = Sha256Hex("");
  CheckLink("AWS4-HMAC-SHA256-PAYLOAD", fmt::format("{}\n{}", empty_hash, sha256_hex), claimed);
}

void Verifier::CheckTrailer(std::string_view sha256_hex, std::string_view claimed) {
  CheckLink("AWS4-HMAC-SHA256-TRAILER", sha256_hex, claimed);
}

void Verifier::CheckLink(std::string_view algorithm, std::string_view hashes, std::string_view claimed) {
  previous_ = SignText(signature_, key_, algorithm, fmt::format("{}\n{}", previous_, hashes));
  if (!SecretsEqual(previous_, claimed)) Fail(Code::kBadSignature, "a signature inside the body does not match");
}

}  // namespace firn::aws
