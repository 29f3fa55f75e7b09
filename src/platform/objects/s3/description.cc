#include "platform/objects/s3/description.h"

#include "platform/base/encoding.h"
#include "platform/base/error.h"
#include "platform/base/json.h"
#include "platform/base/json_writer.h"
#include "platform/objects/s3/remote.h"

namespace firn::objects {
namespace {

constexpr const char* kField = "x-amz-meta-firn";
constexpr size_t kMaxFieldBytes = 2040;  // S3 has 2 KiB for all user metadata.

void ReadField(std::string_view field, Description& description) {
  const JsonDocument document(FromBase64(field).value_or(""));
  const Json json = document.root();
  ObjectInfo& info = description.info;
  info.etag = json.GetOr("etag", info.etag);
  if (const auto algorithm = json.Optional<std::string_view>("algorithm")) {
    info.checksum = aws::Checksum::Parse(aws::ParseAlgorithm(*algorithm), json.Get<std::string_view>("checksum"));
  }
  info.headers = json.GetOr<StringMap>("headers");
  info.upload_id = json.GetOr<std::string>("upload");
  description.write = json.Get<std::string>("write");
}

}  // namespace

void AddDescription(http::Request& request, const ObjectInfo& info, std::string_view write) {
  JsonWriter out;
  out.BeginObject().Member("write", write);
  if (!info.etag.empty()) out.Member("etag", info.etag);
  if (info.checksum) {
    out.Member("algorithm", aws::AlgorithmName(info.checksum->algorithm)).Member("checksum", info.checksum->ToString());
  }
  if (!info.headers.empty()) out.Member("headers", info.headers);
  if (!info.upload_id.empty()) out.Member("upload", info.upload_id);
  std::string field = ToBase64(out.EndObject().TakeText());
  if (field.size() > kMaxFieldBytes)
    Fail(Code::kMetadataTooLarge, "in this store, an object's headers and metadata may take about 1,300 bytes");
  request.headers.Add(kField, std::move(field));
}

Description ReadDescription(const http::Reply& reply) {
  const std::optional<std::string_view> range = reply.headers.Find("content-range");
  const auto size = ParseInteger<uint64_t>(range ? SplitOnce(*range, '/').second : reply.headers.Get("content-length"));
  const std::optional<Instant> modified = ParseHttpDate(reply.headers.Get("last-modified"));
  if (!size || !modified) Fail(Code::kInternal, "the store gave no size or time for an object");
  const std::string etag = Unquoted(reply.headers.Get("etag"));
  Description description{{.size = *size, .modified = *modified, .etag = etag}, etag};
  try {
    if (const auto field = reply.headers.Find(kField)) ReadField(*field, description);
  } catch (const Error& error) {
    throw error.Within(fmt::format("an object's {} is damaged", kField), Code::kCorrupt);
  }
  return description;
}

}  // namespace firn::objects
