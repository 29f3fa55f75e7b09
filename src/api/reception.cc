#include "api/reception.h"

#include <array>

#include "platform/base/digest.h"

namespace firn::api {
namespace {

// Below the limit for files, because what a request holds lies a little deeper in the metadata that it leads to.
constexpr size_t kMaxJsonDepth = 128;

}  // namespace

JsonDocument Body::ParseJson() const {
  return JsonDocument(text.empty() ? "{}" : std::string_view(text), kMaxJsonDepth);
}

Body Reception::ReadBody(Source& source, std::optional<uint64_t> declared_size, size_t limit_bytes) {
  const auto check_size = [limit_bytes](uint64_t bytes) {
    if (bytes > limit_bytes)
      Fail(Code::kTooLarge, "the request's body is larger than the limit of {} bytes", limit_bytes);
  };
  check_size(declared_size.value_or(0));
  Body body{.share = std::make_unique<Budget::Share>(bodies_)};
  std::array<char, 16 << 10> block;
  while (const size_t count = source.Read(block)) {
    check_size(body.text.size() + count);
    body.share->Grow(count);
    body.text.append(block.data(), count);
  }
  return body;
}

Authenticated Reception::BySignature(const http::Request& request, Trace& trace) {
  const access::Claimant claimant = authenticator_.BeginVerifying(RequireSignature(request));
  Body body = ReadBody(*request.body, request.content_length);
  access::Caller caller = authenticator_.FromSignature(claimant, request, Sha256Hex(body.text));
  trace.Identify(caller);
  return {std::move(caller), std::move(body)};
}

Authenticated Reception::BySignatureOrToken(const http::Request& request, Trace& trace) {
  const std::optional<std::string_view> token = CredentialsOf(request, "Bearer");
  if (!token) return BySignature(request, trace);
  access::Caller caller = authenticator_.FromToken(*token);
  trace.Identify(caller);
  return {std::move(caller), ReadBody(*request.body, request.content_length)};
}

access::Caller Reception::BySignatureOfHead(const http::Request& request, Trace& trace) const {
  const access::Claimant claimant = authenticator_.BeginVerifying(RequireSignature(request));
  access::Caller caller = authenticator_.FromSignature(claimant, request, kUnsignedBody);
  trace.Identify(caller);
  return caller;
}

aws::Signature RequireSignature(const http::Request& request) {
  std::optional<aws::Signature> signature = aws::Signature::Of(request);
  if (!signature) Fail(Code::kNoCredentials, "the request is not signed, and Firn serves nothing anonymously");
  return std::move(*signature);
}

std::optional<std::string_view> CredentialsOf(const http::Request& request, std::string_view scheme) {
  const auto [given, credentials] = SplitOnce(request.headers.Get("authorization"), ' ');
  return EqualsIgnoringCase(given, scheme) ? std::optional(Trim(credentials)) : std::nullopt;
}

}  // namespace firn::api
