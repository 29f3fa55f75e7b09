#pragma once

#include "api/s3/headers.h"
#include "api/s3/operations.h"

// Where the bytes of a new object or part come from. Both set the draft's checksum, by `algorithm` unless the request
// has one of its own.
namespace firn::api::s3 {

inline constexpr std::string_view kCopySource = "x-amz-copy-source";

objects::ObjectInfo& FillFromBody(const Call& call, objects::Draft& draft, Algorithm algorithm);
objects::ObjectInfo& FillFromObject(const objects::Object& source, ByteRange range, objects::Draft& draft,
                                    Algorithm algorithm);

// The object named by x-amz-copy-source, if its conditions hold.
catalog::Download OpenCopySource(const Call& call);

http::Response WriteReply(const objects::ObjectInfo& info);
http::Response CopyReply(std::string_view root, const objects::ObjectInfo& info);

}  // namespace firn::api::s3
