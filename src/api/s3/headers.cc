#include "api/s3/headers.h"

#include <algorithm>

#include "api/parameters.h"
#include "platform/base/encoding.h"

namespace firn::api::s3 {
namespace {

constexpr size_t kMaxUserMetadataBytes = 2 << 10;
constexpr std::string_view kUserMetadata = "x-amz-meta-";

struct Unhonoured {
  std::string_view prefix;
  std::string_view harmless;  // Values that ask for what Firn does anyway, with spaces between.
};

constexpr auto kUnhonoured = std::to_array<Unhonoured>({
    {"x-amz-acl", "private bucket-owner-full-control"},
    {"x-amz-bucket-object-lock-enabled", "false False"},
    {"x-amz-copy-source-server-side-encryption"},
    {"x-amz-grant-"},
    {"x-amz-if-match-"},
    {"x-amz-object-lock-"},
    {"x-amz-object-ownership", "BucketOwnerEnforced"},
    {"x-amz-server-side-encryption"},
    {"x-amz-storage-class", "STANDARD"},
    {"x-amz-tagging", "COPY REPLACE"},
    {"x-amz-website-redirect-location"},
    {"x-amz-write-offset-bytes"},
});

std::string WithoutAwsChunked(std::string_view encodings) {
  if (encodings.find("aws-chunked") == std::string_view::npos) return std::string(encodings);
  std::vector<std::string> kept;
  for (const std::string_view one : Split(encodings, ',')) {
    if (Trim(one) != "aws-chunked") kept.emplace_back(Trim(one));
  }
  return Join(kept, ",");
}

bool IsHeaderName(std::string_view name) {
  return HasOnly(name, "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~");
}

}  // namespace

void RefuseUnhonouredSettings(const http::Request& request) {
  for (const auto& [name, value] : request.headers) {
    for (const Unhonoured& setting : kUnhonoured) {
      if (!name.starts_with(setting.prefix) || std::ranges::count(Split(setting.harmless, ' '), value) > 0 ||
          value.empty())
        continue;
      Fail(Code::kNotImplemented, "the header {} is not implemented{}", Excerpt(name),
           setting.harmless.empty() ? "" : " with this value");
    }
  }
  if (request.query.Find("versionId").value_or("null") != "null") {
    Fail(Code::kNotImplemented, "versionId is not implemented: objects have no versions");
  }
}

StringMap ReadStoredHeaders(const http::Fields& headers) {
  StringMap stored;
  size_t user_bytes = 0;
  for (const auto& [name, value] : headers) {
    const bool from_user = name.starts_with(kUserMetadata);
    if (!from_user && std::ranges::count(kStoredHeaders, name) == 0) continue;
    if (!IsHeaderName(name) || !IsUtf8(value))
      Fail(Code::kInvalid, "the header {} has a bad name or is not UTF-8", Excerpt(name));
    if (from_user) user_bytes += name.size() - kUserMetadata.size() + value.size();
    const std::string kept = name == "content-encoding" ? WithoutAwsChunked(value) : value;
    if (kept.empty() && !from_user) continue;
    const auto [entry, added] = stored.emplace(name, kept);
    if (!added) entry->second += "," + kept;
  }
  if (user_bytes > kMaxUserMetadataBytes) {
    Fail(Code::kMetadataTooLarge, "user metadata takes {} bytes; the limit is {}", user_bytes, kMaxUserMetadataBytes);
  }
  return stored;
}

objects::Precondition ReadPrecondition(const http::Fields& headers) {
  objects::Precondition precondition{.must_be_absent = headers.Has("if-none-match")};
  if (precondition.must_be_absent && headers.Get("if-none-match") != "*") {
    Fail(Code::kNotImplemented, "If-None-Match on a write is implemented only for *");
  }
  if (const auto etag = headers.Find("if-match")) precondition.must_match = Unquote(*etag);
  return precondition;
}

void CheckContentMd5(const http::Fields& headers, std::string_view md5) {
  if (const auto claimed = headers.Find("content-md5")) {
    aws::CheckDigest(Algorithm::kMd5, aws::Checksum::Parse(Algorithm::kMd5, *claimed).digest, md5);
  }
}

Freshness CheckReadConditions(const http::Fields& headers, const std::string& prefix, const objects::ObjectInfo& info) {
  const Instant modified = std::chrono::floor<std::chrono::seconds>(info.modified);
  const auto date = [&](const char* name) { return ParseHttpDate(headers.Get(prefix + name)); };
  const auto match = headers.Find(prefix + "if-match");
  if (match ? !NamesEtag(*match, info.etag) : modified > date("if-unmodified-since").value_or(modified)) {
    Fail(Code::kPreconditionFailed, "the object is not the one that {}{} asks for", prefix,
         match ? "if-match" : "if-unmodified-since");
  }
  const auto none_match = headers.Find(prefix + "if-none-match");
  const bool unchanged = none_match ? NamesEtag(*none_match, info.etag) : date("if-modified-since") >= modified;
  return unchanged ? Freshness::kUnchanged : Freshness::kWanted;
}

std::optional<ByteRange> ReadRange(std::string_view header, uint64_t size) {
  if (!ConsumePrefix(header, "bytes=") || header.find('-') == std::string_view::npos) return std::nullopt;
  const auto [first_text, last_text] = SplitOnce(header, '-');
  const auto last = last_text.empty() && !first_text.empty() ? UINT64_MAX : ParseInteger<uint64_t>(last_text);
  if (!last) return std::nullopt;
  const auto first = first_text.empty() ? size - std::min(size, *last) : ParseInteger<uint64_t>(first_text);
  if (!first || (!first_text.empty() && *first > *last)) return std::nullopt;
  if (*first >= size) Fail(Code::kBadRange, "the range {} is outside the object's {} bytes", Excerpt(header), size);
  const uint64_t end = first_text.empty() ? size : std::min(*last, size - 1) + 1;
  return ByteRange{*first, end - *first};
}

std::string_view ChecksumType(bool composite) { return composite ? "COMPOSITE" : "FULL_OBJECT"; }

void AddChecksum(http::Fields& headers, const std::optional<aws::Checksum>& checksum) {
  if (!checksum) return;
  headers.Add(aws::ChecksumHeader(checksum->algorithm), checksum->ToString());
  headers.Add("x-amz-checksum-type", std::string(ChecksumType(checksum->parts > 0)));
}

void AddChecksum(aws::XmlWriter& out, const std::optional<aws::Checksum>& checksum) {
  if (checksum) out.Add(fmt::format("Checksum{}", aws::AlgorithmName(checksum->algorithm)), checksum->ToString());
}

}  // namespace firn::api::s3
