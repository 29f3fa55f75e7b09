#pragma once

#include "platform/objects/s3/remote.h"

namespace firn::objects {

// In the store's own order, which for some is that of a walk through folders. Entries have no headers or checksums.
Listing ListRemote(const Remote& remote, const ListQuery& query);

}  // namespace firn::objects
