#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/base/clock.h"
#include "platform/http/message.h"

// AWS Signature Version 4.
namespace firn::aws {

struct Credentials {
  std::string access_key_id;
  std::string secret;
};

// What a request says about its own signature. Nothing in it is proven yet.
struct Signature {
  std::string access_key_id;
  std::string region;
  std::string service;
  Instant signed_at;
  std::optional<std::chrono::seconds> expires_after;  // Set for a presigned URL.
  std::vector<std::string> signed_headers;
  std::string value;
  std::string session_token;  // Empty for a lasting key.

  // Nothing if the request has no AWS signature. Fails with kMalformedSignature.
  static std::optional<Signature> Of(const http::Request& request);
};

// The service that the request is signed for, or empty. Never fails, so that even a refusal finds its protocol.
std::string SignedService(const http::Request& request);

// Proves one request: first its head, then the chunks and trailer of a streamed body, in order.
class Verifier {
 public:
  Verifier(Signature signature, std::string_view secret);

  const Signature& signature() const { return signature_; }

  void CheckTime(Instant now) const;
  void CheckRequest(const http::Request& request, std::string_view payload_hash) const;
  void CheckChunk(std::string_view sha256_hex, std::string_view claimed);
  void CheckTrailer(std::string_view sha256_hex, std::string_view claimed);

 private:
  void CheckLink(std::string_view algorithm, std::string_view hashes, std::string_view claimed);

  Signature signature_;
  std::string key_;
  std::string previous_;  // Each chunk's signature covers the one before.
};

}  // namespace firn::aws
