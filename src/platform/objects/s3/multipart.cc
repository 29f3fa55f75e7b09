#include "platform/objects/s3/multipart.h"

#include "platform/base/encoding.h"
#include "platform/base/error.h"

namespace firn::objects {

Multipart Multipart::Begin(const Remote& remote, const ObjectPath& path, const http::Fields& headers) {
  http::Request request = remote.For("POST", path);
  request.query.Add("uploads", "");
  request.headers = headers;
  const aws::XmlElement reply = aws::ParseXml(remote.Send(request).body, "InitiateMultipartUploadResult");
  return {remote, path, std::string(reply.Get("UploadId"))};
}

http::Request Multipart::For(std::string method) const {
  http::Request request = remote_.For(std::move(method), path_);
  request.query.Add("uploadId", id_);
  return request;
}

http::Request Multipart::ForPart(int number) const {
  if (number < 1 || number > kMaxParts) Fail(Code::kInvalid, "a part number must be 1 to {}", kMaxParts);
  http::Request request = For("PUT");
  request.query.Add("partNumber", std::to_string(number));
  return request;
}

std::string Multipart::PutPart(int number, std::string_view bytes, std::string_view md5) const {
  http::Request request = ForPart(number);
  request.headers.Add("content-md5", ToBase64(md5));
  return Unquoted(remote_.Send(request, bytes).headers.Get("etag"));
}

std::vector<Part> Multipart::Parts() const {
  std::map<int, Part> by_number;
  for (bool more = true; more;) {
    http::Request request = For("GET");
    if (!by_number.empty()) request.query.Add("part-number-marker", std::to_string(by_number.rbegin()->first));
    const aws::XmlElement page = aws::ParseXml(remote_.Send(request).body, "ListPartsResult");
    const size_t before = by_number.size();
    for (const aws::XmlElement& part : page.children) {
      if (part.name != "Part") continue;
      const int number = ParseInteger<int>(part.Get("PartNumber")).value();
      by_number[number] = {number,
                           {.size = ParseInteger<uint64_t>(part.Get("Size")).value(),
                            .modified = ParseListedTime(part.Get("LastModified")),
                            .etag = Unquoted(part.Get("ETag"))}};
    }
    more = page.Find("IsTruncated") == "true" && by_number.size() > before;
  }
  std::vector<Part> parts;
  parts.reserve(by_number.size());
  for (auto& [number, part] : by_number) parts.push_back(std::move(part));
  return parts;
}

std::string Multipart::Complete(const std::vector<PartClaim>& parts, const http::Fields& conditions) const {
  aws::XmlWriter body("CompleteMultipartUpload");
  for (const PartClaim& part : parts)
    body.Begin("Part").Add("PartNumber", part.number).Add("ETag", '"' + part.etag + '"').End();
  http::Request request = For("POST");
  request.headers = conditions;
  return ErrorCodeOf(remote_.Send(request, body.Finish(), {"PreconditionFailed", "NoSuchKey", "NoSuchUpload"}));
}

void Multipart::Abort() const { remote_.Send(For("DELETE"), {}, {"NoSuchUpload"}); }

}  // namespace firn::objects
