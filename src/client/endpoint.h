#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "client/settings.h"
#include "platform/http/client.h"

namespace firn::client {

// Signs requests to one server, and repeats them while it is busy or replies get lost. Thread-safe.
class Endpoint {
 public:
  explicit Endpoint(const Settings& settings)
      : http_(settings.endpoint, settings.ca_bundle), signer_(settings.signer) {}

  // The request must be safe to repeat. The reply is the last one, and is `resent` if an earlier attempt may have taken
  // effect. Without one it fails with kOutcomeUnknown if any attempt may have, and otherwise with kBusy.
  http::Reply Send(std::string_view service, const http::Request& request, std::string_view body = {},
                   std::span<char> into = {}) const;

  // The same, for a request whose effect does not matter after a failure: it never fails with kOutcomeUnknown.
  http::Reply Ask(std::string_view service, const http::Request& request, std::string_view body = {},
                  std::span<char> into = {}) const;

 private:
  http::Client http_;
  aws::Signer signer_;
  mutable std::atomic<bool> has_answered_ = false;
};

// For a reply whose body names no cause.
Code CodeOfStatus(int status);

}  // namespace firn::client
