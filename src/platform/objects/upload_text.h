#pragma once

#include "platform/objects/object.h"

namespace firn::objects {

// An upload's description as JSON, without its id.
std::string PrintUpload(const Upload& upload);
Upload ReadUpload(const std::string& id, std::string_view text);

[[noreturn]] void FailAsUnknownUpload(std::string_view id);

}  // namespace firn::objects
