#include "access/identity.h"
#include "api/parameters.h"
#include "api/s3/headers.h"
#include "api/s3/operations.h"
#include "catalog/warehouse.h"

namespace firn::api::s3 {
namespace {

std::optional<ByteRange> RequestedRange(const http::Request& request, const objects::ObjectInfo& info) {
  if (request.query.Has("partNumber")) {
    // Where parts began and ended is not kept.
    if (!info.upload_id.empty() && !info.etag.ends_with("-1")) {
      Fail(Code::kNotImplemented, "partNumber is not implemented for an object of several parts; use Range");
    }
    if (request.query.Get("partNumber") != "1") Fail(Code::kBadRange, "the object has only part 1");
    return info.size == 0 ? std::nullopt : std::optional(ByteRange{0, info.size});
  }
  const std::optional<std::string_view> if_range = request.headers.Find("if-range");
  if (if_range && Unquote(*if_range) != info.etag && *if_range != FormatHttpDate(info.modified)) return std::nullopt;
  return ReadRange(request.headers.Get("range"), info.size);
}

// For HEAD too: the server leaves out the body.
http::Response Get(const Call& call) {
  const http::Request& request = call.request;
  catalog::Download download = call.catalog.objects.BeginRead(call.caller, call.path);
  auto& [info, bytes] = download.object;
  http::Response response;
  response.headers.Add("ETag", Quote(info.etag));
  response.headers.Add("Last-Modified", FormatHttpDate(info.modified));
  if (CheckReadConditions(request.headers, "", info) == Freshness::kUnchanged) {
    response.status = 304;
    return response;
  }

  info.headers.emplace("content-type", "binary/octet-stream");
  for (const std::string_view name : kStoredHeaders) {
    const auto override = request.query.Find(fmt::format("response-{}", name));
    if (override) info.headers.insert_or_assign(std::string(name), std::string(*override));
  }
  for (const auto& [name, value] : info.headers) response.headers.Add(name, value);
  response.headers.Add("Accept-Ranges", "bytes");
  // A browser can open a presigned URL, and a page from there must not share the console's origin.
  if (!request.headers.Has("authorization")) response.headers.Add("Content-Security-Policy", "sandbox allow-downloads");
  if (download.storage_class != catalog::kStandardClass) {
    response.headers.Add("x-amz-storage-class", std::string(download.storage_class));
  }

  response.slice = {bytes, 0, info.size};
  if (const std::optional<ByteRange> range = RequestedRange(request, info)) {
    response.status = 206;
    response.slice->offset = range->offset;
    response.slice->length = range->length;
    response.headers.Add("Content-Range",
                         fmt::format("bytes {}-{}/{}", range->offset, range->offset + range->length - 1, info.size));
  } else if (EqualsIgnoringCase(request.headers.Get("x-amz-checksum-mode"), "ENABLED")) {
    AddChecksum(response.headers, info.checksum);
  }
  if (request.method == "GET") call.catalog.objects.CountRead(download, response.slice->length);
  return response;
}

// No object has tags, since setting them is refused. The CLI asks before it copies a large object.
http::Response GetTagging(const Call& call) {
  // Vended keys have only the actions on objects' contents.
  if (catalog::IsWarehouseBucket(call.path.bucket) || (call.caller.identity && call.caller.identity->warehouse)) {
    call.catalog.objects.Open(call.caller, call.path);
  } else {
    call.Check("s3:GetObjectTagging");
    if (!call.catalog.context.store.Open(call.path)) Fail(Code::kNoSuchObject, "{} does not exist", call.path.Uri());
  }
  return Reply(BeginReply("Tagging").Begin("TagSet"));
}

constexpr std::string_view kGetParameters =
    "versionId partNumber response-cache-control response-content-disposition response-content-encoding "
    "response-content-language response-content-type response-expires";

constexpr auto kRoutes = std::to_array<Route>({
    {"GetObjectTagging", "GET", Target::kObject, "tagging", GetTagging, "tagging versionId"},
    {"GetObject", "GET", Target::kObject, "", Get, kGetParameters},
    {"HeadObject", "HEAD", Target::kObject, "", Get, kGetParameters},
});

}  // namespace

std::span<const Route> ReadRoutes() { return kRoutes; }

}  // namespace firn::api::s3
