#include <array>

#include "api/parameters.h"
#include "api/s3/operations.h"
#include "platform/base/encoding.h"

namespace firn::api::s3 {
namespace {

// A reply whose keys are percent-encoded if the client asks, since XML cannot hold every key.
class ListWriter : public aws::XmlWriter {
 public:
  ListWriter(std::string_view root, const http::Fields& query)
      : aws::XmlWriter(BeginReply(root)), encodes_(query.Has("encoding-type")) {
    if (encodes_ && query.Get("encoding-type") != "url") Fail(Code::kInvalid, "encoding-type must be url");
    if (encodes_) Add("EncodingType", "url");
  }

  void AddKey(std::string_view element, std::string_view key) {
    Add(element, encodes_ ? PercentEncode(key, "/") : std::string(key));
  }

 private:
  bool encodes_;
};

access::Caller WithListKeys(access::Caller caller, const http::Fields& query) {
  for (const std::string_view parameter : {"prefix", "delimiter", "max-keys"}) {
    if (const auto value = query.Find(parameter)) caller.facts[fmt::format("s3:{}", parameter)] = {std::string(*value)};
  }
  return caller;
}

// Writes what both versions of ListObjects share, and returns the last key if there are more.
std::optional<std::string> WriteObjects(const Call& call, ListWriter& out, std::string after, bool with_owner) {
  const http::Fields& query = call.request.query;
  const objects::ListQuery request{call.path.bucket, std::string(query.Get("prefix")),
                                   std::string(query.Get("delimiter")), std::move(after), PageSize(query, "max-keys")};
  const catalog::ClassedListing listing = call.catalog.objects.List(WithListKeys(call.caller, query), request);
  const std::string owner = with_owner ? call.OwnerOf(request.bucket) : "";
  const bool truncated = listing.truncated && !listing.entries.empty();
  out.Add("Name", request.bucket).Add("MaxKeys", request.limit).Add("IsTruncated", truncated);
  if (query.Has("list-type")) out.Add("KeyCount", listing.entries.size());
  out.AddKey("Prefix", request.prefix);
  if (!request.delimiter.empty()) out.AddKey("Delimiter", request.delimiter);
  for (const auto& [key, info] : listing.entries) {
    if (!info) continue;
    out.Begin("Contents");
    out.AddKey("Key", key);
    out.Add("LastModified", FormatIso8601(info->modified)).Add("ETag", Quote(info->etag)).Add("Size", info->size);
    if (with_owner) WriteOwner(out, "Owner", owner);
    out.Add("StorageClass", listing.storage_class).End();
  }
  for (const auto& [prefix, info] : listing.entries) {
    if (info) continue;
    out.Begin("CommonPrefixes");
    out.AddKey("Prefix", prefix);
    out.End();
  }
  return truncated ? std::optional(listing.entries.back().key) : std::nullopt;
}

http::Response ListV1(const Call& call) {
  const std::string marker(call.request.query.Get("marker"));
  ListWriter out("ListBucketResult", call.request.query);
  out.AddKey("Marker", marker);
  if (const auto last = WriteObjects(call, out, marker, true)) out.AddKey("NextMarker", *last);
  return Reply(out);
}

http::Response ListV2(const Call& call) {
  const http::Fields& query = call.request.query;
  if (query.Get("list-type") != "2") Fail(Code::kInvalid, "list-type must be 2");
  const catalog::PageRequest page{.token = std::string(query.Get("continuation-token"))};
  const std::string start_after(query.Get("start-after"));
  ListWriter out("ListBucketResult", query);
  if (query.Has("continuation-token")) out.Add("ContinuationToken", page.token);
  if (!start_after.empty()) out.AddKey("StartAfter", start_after);
  const auto last =
      WriteObjects(call, out, page.token.empty() ? start_after : page.After(), FlagParameter(query, "fetch-owner"));
  if (last) out.Add("NextContinuationToken", catalog::PageToken(*last));
  return Reply(out);
}

http::Response ListUploads(const Call& call) {
  const http::Fields& query = call.request.query;
  const std::string_view key_marker = query.Get("key-marker");
  const std::string_view id_marker = query.Get("upload-id-marker");
  const size_t limit = PageSize(query, "max-uploads");
  std::vector<objects::Upload> uploads = call.catalog.objects.ListUploads(call.caller, call.path.bucket);
  std::erase_if(uploads, [&](const objects::Upload& upload) {
    const std::string& key = upload.path.key;
    const bool passed = key < key_marker || (key == key_marker && (id_marker.empty() || upload.id <= id_marker));
    return passed || !key.starts_with(query.Get("prefix"));
  });
  const bool truncated = uploads.size() > limit && limit > 0;
  uploads.resize(std::min(uploads.size(), limit));

  ListWriter out("ListMultipartUploadsResult", query);
  out.Add("Bucket", call.path.bucket).Add("MaxUploads", limit).Add("IsTruncated", truncated);
  out.AddKey("Prefix", query.Get("prefix"));
  out.AddKey("KeyMarker", key_marker);
  out.Add("UploadIdMarker", id_marker);
  if (truncated) {
    out.AddKey("NextKeyMarker", uploads.back().path.key);
    out.Add("NextUploadIdMarker", uploads.back().id);
  }
  for (const objects::Upload& upload : uploads) {
    out.Begin("Upload");
    out.AddKey("Key", upload.path.key);
    out.Add("UploadId", upload.id)
        .Add("Initiated", FormatIso8601(upload.initiated))
        .Add("StorageClass", "STANDARD")
        .End();
  }
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"ListMultipartUploads", "GET", Target::kBucket, "uploads", ListUploads,
     "uploads prefix key-marker upload-id-marker max-uploads encoding-type"},
    {"ListObjectsV2", "GET", Target::kBucket, "list-type", ListV2,
     "list-type prefix delimiter max-keys continuation-token start-after fetch-owner encoding-type"},
    {"ListObjects", "GET", Target::kBucket, "", ListV1, "prefix delimiter max-keys marker encoding-type"},
});

}  // namespace

std::span<const Route> ListRoutes() { return kRoutes; }

}  // namespace firn::api::s3
