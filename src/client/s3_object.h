#pragma once

#include <string>

#include "client/endpoint.h"

namespace firn::client {

// Requests about one object. Errors name its location.
class S3Object {
 public:
  // Fails with kInvalid unless the location is s3://BUCKET/KEY, or Hadoop's s3a or s3n.
  S3Object(const Endpoint& endpoint, std::string location);

  const std::string& location() const { return location_; }

  http::Request NewRequest(std::string method) const { return {.method = std::move(method), .path = path_}; }
  // Fails unless the server agrees: with kNoSuchObject if the key or its bucket is not there, and with kBadRange.
  http::Reply Send(const http::Request& request, std::string_view body = {}, std::span<char> into = {}) const;

 private:
  const Endpoint& endpoint_;
  std::string location_;
  std::string path_;
};

}  // namespace firn::client
