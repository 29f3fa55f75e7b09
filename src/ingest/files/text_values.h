#pragma once

#include <string_view>

#include "iceberg/model/value.h"
#include "ingest/files/spelling.h"

namespace firn::ingest {

// The value that a tidy text stands for. If the type cannot hold it exactly, fails with kMisfit, the original text and
// the reason.
iceberg::Value ReadValue(std::string_view tidy, std::string_view original, const iceberg::Type& type,
                         const Spelling& spelling);

}  // namespace firn::ingest
