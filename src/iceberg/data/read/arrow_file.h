#pragma once

#include <memory>

#include "platform/base/stream.h"

namespace arrow::io {
class RandomAccessFile;
}

namespace firn::iceberg {

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<const RandomAccess> bytes);

}  // namespace firn::iceberg
