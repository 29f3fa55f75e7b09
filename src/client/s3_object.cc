#include "client/s3_object.h"

#include "platform/aws/xml.h"
#include "platform/base/encoding.h"
#include "platform/objects/object.h"

namespace firn::client {
namespace {

[[noreturn]] void FailAsRefused(const http::Reply& reply) {
  aws::XmlElement error;
  if (reply.body.find("<Error") != std::string::npos) error = aws::ParseXml(reply.body, "Error");
  const std::string_view name = error.Find("Code").value_or("");
  if (name == "NoSuchKey") Fail(Code::kNoSuchObject, "it does not exist");
  if (name == "NoSuchBucket") Fail(Code::kNoSuchObject, "its bucket does not exist");
  const Code code = reply.status == 416 ? Code::kBadRange : CodeOfStatus(reply.status);
  if (name.empty()) Fail(code, "the server answered with HTTP status {}", reply.status);
  Fail(code, "{} ({})", error.Find("Message").value_or("refused"), name);
}

}  // namespace

S3Object::S3Object(const Endpoint& endpoint, std::string location)
    : endpoint_(endpoint), location_(std::move(location)) {
  const std::optional<objects::ObjectPath> object = objects::ObjectPath::FromUri(location_);
  if (!object || object->key.empty()) Fail(Code::kInvalid, "{} is not of the form s3://BUCKET/KEY", location_);
  path_ = fmt::format("/{}/{}", PercentEncode(object->bucket), PercentEncode(object->key, "/"));
}

http::Reply S3Object::Send(const http::Request& request, std::string_view body, std::span<char> into) const {
  try {
    http::Reply reply = endpoint_.Ask("s3", request, body, into);
    if (!reply.ok()) FailAsRefused(reply);
    return reply;
  } catch (const Error& error) {
    throw error.Within(location_);
  }
}

}  // namespace firn::client
