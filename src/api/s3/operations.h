#pragma once

#include <span>

#include "api/reception.h"
#include "catalog/catalog.h"
#include "platform/aws/payload.h"
#include "platform/aws/xml.h"

namespace firn::api::s3 {

struct Call {
  catalog::Catalog& catalog;
  Reception& reception;
  const access::Caller& caller;
  aws::Verifier& verifier;
  const http::Request& request;
  objects::ObjectPath path;

  // The body, verified.
  Body ReadBody(aws::Payload::ChecksumScope scope = aws::Payload::ChecksumScope::kBody) const;
  // The account that has a bucket. It checks nothing. Fails with kNoSuchBucket.
  std::string OwnerOf(const std::string& bucket) const;
  // Fails with kAccessDenied if the request has that header, and it names another account.
  void CheckExpectedOwner(std::string_view header, const std::string& bucket) const;
  // For an operation with an action of its own in an ordinary bucket.
  void Check(std::string_view action) const;
};

// At most 1,000, whatever is asked for.
size_t PageSize(const http::Fields& query, std::string_view parameter);

aws::XmlWriter BeginReply(std::string_view root);
http::Response Reply(aws::XmlWriter& out);
void WriteOwner(aws::XmlWriter& out, std::string_view element, const std::string& account);

enum class Target { kService, kBucket, kObject };

struct Route {
  std::string_view operation;
  std::string_view method;
  Target target;
  std::string_view selector;  // The query parameter or header that picks this operation, if one does.
  http::Response (*handle)(const Call&);
  std::string_view parameters;  // All that it takes in the query, with spaces between.
};

// Within each, and in this order, the first route that fits is the one.
std::span<const Route> MultipartRoutes();
std::span<const Route> PolicyRoutes();
std::span<const Route> BucketRoutes();
std::span<const Route> ListRoutes();
std::span<const Route> ReadRoutes();
std::span<const Route> WriteRoutes();

}  // namespace firn::api::s3
