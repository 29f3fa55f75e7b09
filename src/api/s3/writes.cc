#include "api/parameters.h"
#include "api/s3/content.h"
#include "api/s3/errors.h"

namespace firn::api::s3 {
namespace {

constexpr size_t kMaxKeysPerDelete = 1000;

http::Response Put(const Call& call) {
  const StringMap stored = ReadStoredHeaders(call.request.headers);
  const auto fill = [&](objects::Draft& draft) { FillFromBody(call, draft, Algorithm::kCrc64Nvme).headers = stored; };
  return WriteReply(call.catalog.objects.Put(call.caller, call.path, ReadPrecondition(call.request.headers), fill));
}

http::Response Copy(const Call& call) {
  const http::Fields& headers = call.request.headers;
  const std::string_view directive = headers.Find("x-amz-metadata-directive").value_or("COPY");
  if (directive != "COPY" && directive != "REPLACE")
    Fail(Code::kInvalid, "x-amz-metadata-directive must be COPY or REPLACE");
  const catalog::Download download = OpenCopySource(call);
  const objects::Object& source = download.object;
  const StringMap stored = directive == "COPY" ? source.info.headers : ReadStoredHeaders(headers);
  Algorithm algorithm = source.info.checksum ? source.info.checksum->algorithm : Algorithm::kCrc64Nvme;
  if (const auto name = headers.Find("x-amz-checksum-algorithm")) algorithm = aws::ParseAlgorithm(*name);
  const auto fill = [&](objects::Draft& draft) {
    call.catalog.objects.CountRead(download, source.info.size);
    FillFromObject(source, {0, source.info.size}, draft, algorithm).headers = stored;
  };
  return CopyReply("CopyObjectResult",
                   call.catalog.objects.Put(call.caller, call.path, ReadPrecondition(headers), fill));
}

http::Response Delete(const Call& call) {
  std::vector<catalog::Deletion> one = {{call.path.key, ReadPrecondition(call.request.headers)}};
  call.catalog.objects.Delete(call.caller, call.path.bucket, one);
  if (const std::optional<Error>& failure = one.front().failure) throw Error(*failure);
  return http::EmptyResponse(204);
}

std::vector<catalog::Deletion> ReadDeletions(const aws::XmlElement& request) {
  std::vector<catalog::Deletion> deletions;
  for (const aws::XmlElement& object : request.children) {
    if (object.name != "Object") continue;
    if (object.Find("VersionId").value_or("null") != "null" || object.Find("Size") || object.Find("LastModifiedTime")) {
      Fail(Code::kNotImplemented, "deleting by VersionId, Size or LastModifiedTime is not implemented");
    }
    deletions.push_back({std::string(object.Get("Key"))});
    if (const auto etag = object.Find("ETag")) deletions.back().precondition.must_match = Unquote(*etag);
  }
  if (deletions.empty() || deletions.size() > kMaxKeysPerDelete) {
    Fail(Code::kMalformedXml, "a batch delete takes 1 to {} keys", kMaxKeysPerDelete);
  }
  return deletions;
}

http::Response DeleteBatch(const Call& call) {
  const aws::XmlElement request = aws::ParseXml(call.ReadBody().text, "Delete");
  std::vector<catalog::Deletion> deletions = ReadDeletions(request);
  call.catalog.objects.Delete(call.caller, call.path.bucket, deletions);
  const bool quiet = EqualsIgnoringCase(Trim(request.Find("Quiet").value_or("")), "true");
  aws::XmlWriter out = BeginReply("DeleteResult");
  for (const catalog::Deletion& deletion : deletions) {
    if (const std::optional<Error>& failure = deletion.failure) {
      out.Begin("Error").Add("Key", deletion.key);
      out.Add("Code", ShapeOf(failure->code()).code).Add("Message", failure->what()).End();
    } else if (!quiet) {
      out.Begin("Deleted").Add("Key", deletion.key).End();
    }
  }
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CopyObject", "PUT", Target::kObject, kCopySource, Copy},
    {"PutObject", "PUT", Target::kObject, "", Put},
    {"DeleteObject", "DELETE", Target::kObject, "", Delete, "versionId"},
    {"DeleteObjects", "POST", Target::kBucket, "delete", DeleteBatch, "delete"},
});

}  // namespace

std::span<const Route> WriteRoutes() { return kRoutes; }

}  // namespace firn::api::s3
