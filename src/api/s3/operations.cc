#include "api/s3/operations.h"

#include "api/parameters.h"
#include "api/s3/headers.h"
#include "catalog/resources.h"

namespace firn::api::s3 {

Body Call::ReadBody(aws::Payload::ChecksumScope scope) const {
  aws::Payload payload(request, verifier, scope);
  Body body = reception.ReadBody(payload, payload.declared_size());
  CheckContentMd5(request.headers, Digest(Algorithm::kMd5, body.text));
  return body;
}

std::string Call::OwnerOf(const std::string& bucket) const {
  auto owner = catalog.context.database.Read([&](db::Transaction& txn) { return catalog::OwnerOfBucket(txn, bucket); });
  if (!owner) Fail(Code::kNoSuchBucket, "the bucket {} does not exist", Excerpt(bucket));
  return std::move(*owner);
}

void Call::CheckExpectedOwner(std::string_view header, const std::string& bucket) const {
  const auto expected = request.headers.Find(header);
  if (!expected || *expected == OwnerOf(bucket)) return;
  Fail(Code::kAccessDenied, "the bucket's owner is not the one in {}", header);
}

void Call::Check(std::string_view action) const {
  catalog.context.authorizer.Check(caller, action, catalog::S3Resource(path, OwnerOf(path.bucket)));
}

size_t PageSize(const http::Fields& query, std::string_view parameter) {
  constexpr int64_t kMost = 1000;
  return static_cast<size_t>(std::min(kMost, IntegerParameter(query, parameter, kMost, 0, INT32_MAX)));
}

aws::XmlWriter BeginReply(std::string_view root) {
  return aws::XmlWriter(root, "http://s3.amazonaws.com/doc/2006-03-01/");
}

http::Response Reply(aws::XmlWriter& out) {
  http::Response response{.body = out.Finish()};
  response.headers.Add("Content-Type", "application/xml");
  return response;
}

void WriteOwner(aws::XmlWriter& out, std::string_view element, const std::string& account) {
  out.Begin(element).Add("ID", account).End();
}

}  // namespace firn::api::s3
