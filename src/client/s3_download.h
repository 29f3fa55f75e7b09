#pragma once

#include <memory>

#include "client/s3_object.h"

namespace firn::client {

// One request fetches the object's last MiB: all of a small file, or the footer of a large one. The rest is read by
// ranges, which fail if the object has been replaced.
std::shared_ptr<const RandomAccess> OpenDownload(S3Object object);

}  // namespace firn::client
