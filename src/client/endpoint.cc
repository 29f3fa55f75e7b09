#include "client/endpoint.h"

#include <thread>

#include "platform/base/digest.h"

namespace firn::client {
namespace {

// The waits double, and add up to about six seconds: enough for a server to restart.
constexpr int kAttempts = 8;
constexpr Millis kFirstWait{50};

bool IsPassing(int status) { return status == 429 || status == 500 || (status >= 502 && status <= 504); }

// A signed checksum covers the body as well, at a fraction of SHA-256's cost.
std::string PayloadHash(const http::Request& request, std::string_view body) {
  return request.method == "PUT" && request.headers.Has("x-amz-checksum-crc64nvme") ? "UNSIGNED-PAYLOAD"
                                                                                    : Sha256Hex(body);
}

}  // namespace

http::Reply Endpoint::Send(std::string_view service, const http::Request& request, std::string_view body,
                           std::span<char> into) const {
  const std::string payload_hash = PayloadHash(request, body);
  bool in_doubt = false;
  for (int attempt = 1;; ++attempt) {
    http::Request signed_request = request;
    signed_request.headers.Add("host", http_.host());
    signer_.Sign(signed_request, service, payload_hash, SystemClock().Now());
    try {
      http::Reply reply = http_.Send(signed_request, body, into);
      has_answered_ = true;
      reply.resent = reply.resent || in_doubt;
      if (!IsPassing(reply.status) || attempt == kAttempts) return reply;
      in_doubt = reply.resent || reply.status != 429;
    } catch (const Error& error) {
      if (error.code() != Code::kOutcomeUnknown && error.code() != Code::kBusy) throw;
      in_doubt = in_doubt || error.code() == Code::kOutcomeUnknown;
      // A server that has never been reached is more likely a wrong address than a restart.
      if (!in_doubt && !has_answered_) throw;
      if (attempt == kAttempts) throw Error(in_doubt ? Code::kOutcomeUnknown : Code::kBusy, error.what());
    }
    std::this_thread::sleep_for(kFirstWait * (1 << (attempt - 1)));
  }
}

http::Reply Endpoint::Ask(std::string_view service, const http::Request& request, std::string_view body,
                          std::span<char> into) const {
  try {
    return Send(service, request, body, into);
  } catch (const Error& error) {
    if (error.code() != Code::kOutcomeUnknown) throw;
    throw Error(Code::kBusy, error.what());
  }
}

Code CodeOfStatus(int status) {
  switch (status) {
    case 401:
    case 403:
      return Code::kAccessDenied;
    case 412:
      return Code::kPreconditionFailed;
    case 429:
    case 503:
      return Code::kBusy;
    case 501:
      return Code::kNotImplemented;
    case 507:
      return Code::kStorageFull;
    default:
      return status < 500 ? Code::kInvalid : Code::kInternal;
  }
}

}  // namespace firn::client
