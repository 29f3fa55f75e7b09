#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "platform/http/message.h"

namespace firn::http {

struct Reply {
  int status = 0;
  Fields headers;  // Their names are in lower case.
  std::string body;
  size_t placed_bytes = 0;  // How much of the body went into the caller's buffer instead.
  bool resent = false;      // A kept connection died, so the server may have had the request twice.

  bool ok() const { return status / 100 == 2; }
};

// Its path and query, as they are sent.
std::string TargetOf(const Request& request);

// A client of one server. It keeps connections for reuse, and follows no redirect. Thread-safe.
class Client {
 public:
  static constexpr size_t kMaxBodyBytes = 640 << 20;

  // `url` is http(s)://HOST[:PORT]; anything else fails with kInvalid. Without a bundle, the usual authorities count.
  Client(const std::string& url, std::string ca_bundle);
  ~Client();

  const std::string& url() const { return url_; }
  // For the Host header.
  const std::string& host() const { return host_; }

  // Sends the request's method, path, query and headers. The body of a 2xx reply goes to `into`, unless that is empty.
  // Fails with kOutcomeUnknown if the server may have got the request, and with kBusy if it could not be reached.
  Reply Send(const Request& request, std::string_view body = {}, std::span<char> into = {}) const;

  // Ends the requests under way, and all later ones, within a second.
  void Abandon() { abandoned_ = true; }

 private:
  class Pool;

  std::string url_;
  std::string host_;
  std::string ca_bundle_;
  std::unique_ptr<Pool> pool_;
  std::atomic<bool> abandoned_ = false;
};

}  // namespace firn::http
