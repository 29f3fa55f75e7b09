#pragma once

#include <array>
#include <string_view>

#include "platform/aws/xml.h"
#include "platform/http/message.h"
#include "platform/objects/object.h"

// S3's request and response headers.
namespace firn::api::s3 {

// Kept with an object, beside x-amz-meta-*.
inline constexpr std::array<std::string_view, 6> kStoredHeaders = {
    "cache-control", "content-disposition", "content-encoding", "content-language", "content-type", "expires"};

// Fails with kNotImplemented, naming the header, if the request asks for something that Firn would not do.
void RefuseUnhonouredSettings(const http::Request& request);

StringMap ReadStoredHeaders(const http::Fields& headers);
objects::Precondition ReadPrecondition(const http::Fields& headers);
void CheckContentMd5(const http::Fields& headers, std::string_view md5);

enum class Freshness { kWanted, kUnchanged };

// Evaluates PREFIXif-match and its three relatives. Fails with kPreconditionFailed.
Freshness CheckReadConditions(const http::Fields& headers, const std::string& prefix, const objects::ObjectInfo& info);

struct ByteRange {
  uint64_t offset = 0;
  uint64_t length = 0;
};

// Nothing for a header that is not one well-formed range, which HTTP says to ignore. Fails with kBadRange.
std::optional<ByteRange> ReadRange(std::string_view header, uint64_t size);

void AddChecksum(http::Fields& headers, const std::optional<aws::Checksum>& checksum);
void AddChecksum(aws::XmlWriter& out, const std::optional<aws::Checksum>& checksum);
std::string_view ChecksumType(bool composite);

}  // namespace firn::api::s3
