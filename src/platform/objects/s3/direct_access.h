#pragma once

#include <map>

#include "platform/objects/s3/store.h"

namespace firn::objects {

// A request that a client may send as it is.
struct SignedRequest {
  std::string url;
  http::Fields headers;  // To add to the client's own.
};

// Signs clients' requests for the store itself. It checks no rights. Thread-safe.
class DirectAccess {
 public:
  explicit DirectAccess(const S3Store& store);

  // Whether these methods can vouch for a request with such headers.
  static bool Understands(const http::Fields& headers);

  SignedRequest Read(const std::string& method, const ObjectPath& path, const http::Fields& headers) const;
  // It can only create the object, however often it is sent.
  SignedRequest Create(const ObjectPath& path, const http::Fields& headers) const;
  SignedRequest Part(const Upload& upload, int number, const http::Fields& headers) const;

 private:
  SignedRequest Sign(http::Request request, const http::Fields& own) const;

  const S3Store& store_;
  bool heeds_unsigned_ = false;
};

// Signs the request, together with those of the client's own headers that a signature must cover.
SignedRequest SignForClient(const aws::Signer& signer, const std::string& origin, http::Request request,
                            const http::Fields& own);

}  // namespace firn::objects
