#pragma once

#include <memory>

#include "client/s3_object.h"
#include "iceberg/model/file_io.h"

namespace firn::client {

// Holds one part in memory: 8 MiB, and 8 more after each thousand parts. A file that fits takes one request. The server
// verifies a checksum of each part.
std::unique_ptr<iceberg::OutputFile> BeginUpload(S3Object object);

}  // namespace firn::client
