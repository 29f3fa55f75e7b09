#pragma once

#include "iceberg/model/view.h"
#include "platform/base/json.h"
#include "platform/base/rope.h"

namespace firn::iceberg {

ViewVersion ReadViewVersion(const Json& json);
ViewMetadata ReadViewMetadata(const Json& json);
Rope PrintViewMetadata(const ViewMetadata& view);

}  // namespace firn::iceberg
