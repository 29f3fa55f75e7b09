#include "api/parameters.h"
#include "api/s3/content.h"

namespace firn::api::s3 {
namespace {

std::string UploadId(const Call& call) { return std::string(call.request.query.Get("uploadId")); }

aws::XmlWriter BeginUploadReply(std::string_view root, const Call& call) {
  aws::XmlWriter out = BeginReply(root);
  out.Add("Bucket", call.path.bucket).Add("Key", call.path.key);
  return out;
}

void ChooseChecksum(const http::Fields& headers, objects::Upload& upload) {
  const std::optional<std::string_view> name = headers.Find("x-amz-checksum-algorithm");
  if (!name) return;
  const Algorithm algorithm = aws::ParseAlgorithm(*name);
  const std::string type =
      AsciiUpper(headers.Find("x-amz-checksum-type").value_or(ChecksumType(algorithm != Algorithm::kCrc64Nvme)));
  upload.checksum_algorithm = algorithm;
  upload.composite_checksum = type == ChecksumType(true);
  if (upload.composite_checksum ? algorithm == Algorithm::kCrc64Nvme
                                : type != ChecksumType(false) || !IsCrc(algorithm)) {
    Fail(Code::kInvalid, "x-amz-checksum-type must be FULL_OBJECT with a CRC, or COMPOSITE with any but CRC64NVME");
  }
}

http::Response Create(const Call& call) {
  objects::Upload upload{.path = call.path, .headers = ReadStoredHeaders(call.request.headers)};
  ChooseChecksum(call.request.headers, upload);
  upload = call.catalog.objects.BeginUpload(call.caller, std::move(upload));
  http::Response response = Reply(BeginUploadReply("InitiateMultipartUploadResult", call).Add("UploadId", upload.id));
  if (upload.checksum_algorithm) {
    response.headers.Add("x-amz-checksum-algorithm", std::string(aws::AlgorithmName(*upload.checksum_algorithm)));
    response.headers.Add("x-amz-checksum-type", std::string(ChecksumType(upload.composite_checksum)));
  }
  return response;
}

void CopyIntoPart(const Call& call, objects::Draft& draft, Algorithm algorithm) {
  const catalog::Download download = OpenCopySource(call);
  const objects::Object& source = download.object;
  ByteRange range{0, source.info.size};
  if (const auto header = call.request.headers.Find("x-amz-copy-source-range")) {
    range = ReadRange(*header, source.info.size).value_or(ByteRange());
    // Unlike a read, a copy must not come out shorter than it was asked to be.
    if (*header != fmt::format("bytes={}-{}", range.offset, range.offset + range.length - 1) || range.length == 0) {
      Fail(Code::kInvalid, "x-amz-copy-source-range must be bytes=FIRST-LAST within the source's {} bytes",
           source.info.size);
    }
  }
  call.catalog.objects.CountRead(download, range.length);
  FillFromObject(source, range, draft, algorithm);
}

http::Response PutPart(const Call& call) {
  const auto number = static_cast<int>(IntegerParameter(call.request.query, "partNumber", 0, 1, objects::kMaxParts));
  const bool copies = call.request.headers.Has(kCopySource);
  const auto fill = [&](const objects::Upload& upload, objects::Draft& draft) {
    const Algorithm algorithm = upload.checksum_algorithm.value_or(Algorithm::kCrc64Nvme);
    if (copies) {
      CopyIntoPart(call, draft, algorithm);
    } else if (FillFromBody(call, draft, algorithm).checksum.value().algorithm != algorithm &&
               upload.checksum_algorithm) {
      Fail(Code::kInvalid, "the upload was begun with the {} checksum, and the part has another",
           aws::AlgorithmName(algorithm));
    }
  };
  const objects::ObjectInfo info = call.catalog.objects.PutPart(call.caller, call.path, UploadId(call), number, fill);
  return copies ? CopyReply("CopyPartResult", info) : WriteReply(info);
}

objects::PartClaim ReadPartClaim(const aws::XmlElement& part) {
  const std::optional<int> number = ParseInteger<int>(Trim(part.Get("PartNumber")));
  if (!number) Fail(Code::kMalformedXml, "<PartNumber> must be a number");
  objects::PartClaim claim{*number, std::string(Unquote(part.Get("ETag")))};
  for (const aws::XmlElement& child : part.children) {
    std::string_view name = child.name;
    if (!ConsumePrefix(name, "Checksum") || Trim(child.text).empty()) continue;
    claim.checksum = aws::Checksum::Parse(aws::ParseAlgorithm(name), Trim(child.text));
  }
  return claim;
}

http::Response Complete(const Call& call) {
  const http::Fields& headers = call.request.headers;
  objects::Completion completion{.checksum = aws::Checksum::In(headers)};
  if (headers.Has("x-amz-mp-object-size")) {
    completion.size = IntegerParameter(headers, "x-amz-mp-object-size", 0, 0, INT64_MAX);
  }
  const aws::XmlElement request =
      aws::ParseXml(call.ReadBody(aws::Payload::ChecksumScope::kElsewhere).text, "CompleteMultipartUpload");
  for (const aws::XmlElement& part : request.children) completion.parts.push_back(ReadPartClaim(part));
  const objects::ObjectInfo info = call.catalog.objects.CompleteUpload(call.caller, call.path, UploadId(call),
                                                                       completion, ReadPrecondition(headers));

  aws::XmlWriter out = BeginUploadReply("CompleteMultipartUploadResult", call);
  out.Add("Location",
          fmt::format("{}://{}{}", call.request.secure ? "https" : "http", headers.Get("host"), call.request.path));
  AddChecksum(out.Add("ETag", Quote(info.etag)), info.checksum);
  if (info.checksum) out.Add("ChecksumType", ChecksumType(info.checksum->parts > 0));
  return Reply(out);
}

http::Response Abort(const Call& call) {
  call.catalog.objects.AbortUpload(call.caller, call.path, UploadId(call));
  return http::EmptyResponse(204);
}

http::Response ListParts(const Call& call) {
  const http::Fields& query = call.request.query;
  const int64_t after = IntegerParameter(query, "part-number-marker", 0, 0, INT32_MAX);
  const size_t limit = PageSize(query, "max-parts");
  std::vector<objects::Part> parts = call.catalog.objects.ListParts(call.caller, call.path, UploadId(call));
  std::erase_if(parts, [after](const objects::Part& part) { return part.number <= after; });
  const bool truncated = parts.size() > limit && limit > 0;
  parts.resize(std::min(parts.size(), limit));

  aws::XmlWriter out = BeginUploadReply("ListPartsResult", call);
  out.Add("UploadId", UploadId(call)).Add("StorageClass", "STANDARD").Add("PartNumberMarker", after);
  out.Add("MaxParts", limit).Add("IsTruncated", truncated);
  if (!parts.empty()) out.Add("NextPartNumberMarker", parts.back().number);
  for (const auto& [number, info] : parts) {
    out.Begin("Part").Add("PartNumber", number).Add("LastModified", FormatIso8601(info.modified));
    AddChecksum(out.Add("ETag", Quote(info.etag)).Add("Size", info.size), info.checksum);
    out.End();
  }
  return Reply(out);
}

constexpr auto kRoutes = std::to_array<Route>({
    {"CreateMultipartUpload", "POST", Target::kObject, "uploads", Create, "uploads"},
    {"UploadPart", "PUT", Target::kObject, "uploadId", PutPart, "uploadId partNumber"},
    {"CompleteMultipartUpload", "POST", Target::kObject, "uploadId", Complete, "uploadId"},
    {"AbortMultipartUpload", "DELETE", Target::kObject, "uploadId", Abort, "uploadId"},
    {"ListParts", "GET", Target::kObject, "uploadId", ListParts, "uploadId max-parts part-number-marker"},
});

}  // namespace

std::span<const Route> MultipartRoutes() { return kRoutes; }

}  // namespace firn::api::s3
