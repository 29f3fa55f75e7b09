#pragma once

#include <vector>

#include "platform/objects/object.h"

namespace firn::objects {

std::string MultipartEtag(const std::vector<PartClaim>& parts);

// Checks a completion against the stored parts, by S3's rules, and describes the object that they make.
ObjectInfo DescribeCompleted(const Upload& upload, const Completion& completion, const std::vector<Part>& stored);

}  // namespace firn::objects
