#pragma once

#include <functional>

#include "platform/aws/signer.h"
#include "platform/aws/xml.h"
#include "platform/http/client.h"
#include "platform/objects/object.h"

namespace firn::objects {

// The operator's settings for an S3-compatible store.
struct RemoteOptions {
  ObjectPath root;  // Its key is empty, or a prefix without a final slash.
  std::string endpoint;
  std::string ca_bundle;
  aws::Signer signer;
  std::string tiered_class = "INTELLIGENT_TIERING";
};

// Requests to the store, where Firn's object KEY of BUCKET is at ROOT/BUCKET/KEY. Thread-safe.
class Remote {
 public:
  explicit Remote(RemoteOptions options)
      : options_(std::move(options)), client_(options_.endpoint, options_.ca_bundle) {}

  const RemoteOptions& options() const { return options_; }
  // What the store's keys for a bucket begin with.
  std::string PrefixOf(const std::string& bucket) const;

  // Fails with kInvalid for a key that the store could take for another.
  http::Request For(std::string method, const ObjectPath& path) const;
  http::Request ForRoot() const { return {.method = "GET", .path = "/" + options_.root.bucket}; }
  void AddPlacement(http::Request& request, const Placement& placement) const;

  void Sign(http::Request& request, std::string_view payload_hash = "UNSIGNED-PAYLOAD") const;
  const std::string& url() const { return client_.url(); }

  // Returns a reply that is a success, or has one of the expected error codes. It tries again through a short outage,
  // and then fails with kBusy.
  http::Reply Send(const http::Request& request, std::string_view body = {},
                   std::initializer_list<std::string_view> expected = {}, std::span<char> into = {}) const;
  // One try of a request that is signed already.
  http::Reply SendOnce(const http::Request& request, std::string_view body = {}, std::span<char> into = {}) const {
    ++requests_;
    return client_.Send(request, body, into);
  }
  int64_t requests() const { return requests_; }

 private:
  const RemoteOptions options_;
  const http::Client client_;
  mutable std::atomic<int64_t> requests_ = 0;
};

// Such as "NoSuchKey". Empty for a success.
std::string ErrorCodeOf(const http::Reply& reply);
std::string Unquoted(std::string_view etag);
// As in a listing: 2026-01-31T08:00:00.000Z
Instant ParseListedTime(std::string_view text);

}  // namespace firn::objects
