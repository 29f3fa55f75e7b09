#pragma once

#include "platform/base/file.h"
#include "platform/objects/object.h"

namespace firn::objects {

// Lists a bucket's folder in the order of its keys. It reads only the folders that the page comes from.
Listing ListFolder(const File& bucket, const ListQuery& query);

}  // namespace firn::objects
