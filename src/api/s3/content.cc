#include "api/s3/content.h"

#include "api/parameters.h"
#include "platform/base/encoding.h"
#include "platform/http/path.h"

namespace firn::api::s3 {
namespace {

void CheckSize(uint64_t bytes) {
  if (bytes > objects::kMaxPutBytes) Fail(Code::kTooLarge, "one request can store 5 GiB; use a multipart upload");
}

// Passes bytes on, and shows them to a function.
class WatchedSource final : public Source {
 public:
  WatchedSource(Source& source, std::function<void(std::string_view)> watch)
      : source_(source), watch_(std::move(watch)) {}

  size_t Read(std::span<char> into) override {
    const size_t count = source_.Read(into);
    watch_({into.data(), count});
    return count;
  }

 private:
  Source& source_;
  std::function<void(std::string_view)> watch_;
};

}  // namespace

objects::ObjectInfo& FillFromBody(const Call& call, objects::Draft& draft, Algorithm algorithm) {
  aws::Payload payload(call.request, call.verifier, aws::Payload::ChecksumScope::kBody, algorithm);
  CheckSize(payload.declared_size().value_or(0));
  WatchedSource limited(payload,
                        [total = uint64_t{0}](std::string_view bytes) mutable { CheckSize(total += bytes.size()); });
  draft.Append(limited);
  objects::ObjectInfo& info = draft.Seal();
  CheckContentMd5(call.request.headers, FromHex(info.etag).value_or(""));
  info.checksum = payload.checksum();
  return info;
}

objects::ObjectInfo& FillFromObject(const objects::Object& source, ByteRange range, objects::Draft& draft,
                                    Algorithm algorithm) {
  CheckSize(range.length);
  const std::unique_ptr<Hasher> hasher = Hasher::For(algorithm);
  RangeSource bytes(*source.bytes, range.offset, range.length);
  WatchedSource hashed(bytes, [&](std::string_view block) { hasher->Update(block); });
  draft.Append(hashed);
  objects::ObjectInfo& info = draft.Seal();
  info.checksum = aws::Checksum{algorithm, hasher->Finish()};
  return info;
}

catalog::Download OpenCopySource(const Call& call) {
  auto [encoded, query] = SplitOnce(call.request.headers.Get(kCopySource), '?');
  if (!query.empty() && query != "versionId=null") Fail(Code::kNotImplemented, "copying a version is not implemented");
  const std::string decoded = http::DecodePath(encoded);
  const auto [bucket, key] = SplitOnce(std::string_view(decoded).substr(decoded.starts_with('/') ? 1 : 0), '/');
  if (key.empty()) Fail(Code::kInvalid, "x-amz-copy-source must be BUCKET/KEY");
  call.CheckExpectedOwner("x-amz-source-expected-bucket-owner", std::string(bucket));
  catalog::Download source = call.catalog.objects.BeginRead(call.caller, {std::string(bucket), std::string(key)});
  if (CheckReadConditions(call.request.headers, "x-amz-copy-source-", source.object.info) == Freshness::kUnchanged) {
    Fail(Code::kPreconditionFailed, "the source has not changed");
  }
  return source;
}

http::Response WriteReply(const objects::ObjectInfo& info) {
  http::Response response;
  response.headers.Add("ETag", Quote(info.etag));
  AddChecksum(response.headers, info.checksum);
  return response;
}

http::Response CopyReply(std::string_view root, const objects::ObjectInfo& info) {
  aws::XmlWriter out = BeginReply(root);
  AddChecksum(out.Add("ETag", Quote(info.etag)).Add("LastModified", FormatIso8601(info.modified)), info.checksum);
  return Reply(out);
}

}  // namespace firn::api::s3
