#pragma once

#include <memory>
#include <optional>
#include <string>

#include "access/authenticator.h"
#include "api/protocol.h"
#include "platform/base/budget.h"
#include "platform/base/json.h"

namespace firn::api {

inline constexpr size_t kMaxBodyBytes = 16 << 20;

// A request body held in memory, and counted against the total for all requests.
struct Body {
  std::string text;
  std::unique_ptr<Budget::Share> share;

  // An empty body is an empty object.
  JsonDocument ParseJson() const;
};

struct Authenticated {
  access::Caller caller;
  Body body;
};

// Reads bodies within their limits, and finds out who sent them. Thread-safe.
class Reception {
 public:
  explicit Reception(const access::Authenticator& authenticator) : authenticator_(authenticator) {}

  const access::Authenticator& authenticator() const { return authenticator_; }

  // A declared size past the limit is refused before anything is read.
  Body ReadBody(Source& source, std::optional<uint64_t> declared_size, size_t limit_bytes = kMaxBodyBytes);

  // For every service but S3. The body is hashed here, since clients send its hash in different forms or not at all.
  Authenticated BySignature(const http::Request& request, Trace& trace);
  Authenticated BySignatureOrToken(const http::Request& request, Trace& trace);
  // For a request with an unsigned body, which is left unread.
  access::Caller BySignatureOfHead(const http::Request& request, Trace& trace) const;

 private:
  const access::Authenticator& authenticator_;
  Budget bodies_{size_t{512} << 20, "bytes of request bodies in memory"};
};

inline constexpr std::string_view kUnsignedBody = "UNSIGNED-PAYLOAD";

inline bool HasUnsignedBody(const http::Request& request) {
  return request.headers.Get("x-amz-content-sha256") == kUnsignedBody;
}

// Fails with kNoCredentials if there is none.
aws::Signature RequireSignature(const http::Request& request);

// The credentials that follow a scheme, such as "Bearer", in the Authorization header.
std::optional<std::string_view> CredentialsOf(const http::Request& request, std::string_view scheme);

}  // namespace firn::api
