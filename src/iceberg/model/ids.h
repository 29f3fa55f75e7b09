#pragma once

#include <cstdint>

#include "platform/base/id.h"

namespace firn::iceberg {

using FieldId = Id<struct FieldTag, int32_t>;
using SchemaId = Id<struct SchemaTag, int32_t>;
using SpecId = Id<struct SpecTag, int32_t>;
using SortOrderId = Id<struct SortOrderTag, int32_t>;
using SnapshotId = Id<struct SnapshotTag, int64_t>;
using ViewVersionId = Id<struct ViewVersionTag, int32_t>;

// In an update, this id stands for the one that the same change added last.
inline constexpr int32_t kLastAdded = -1;

}  // namespace firn::iceberg
