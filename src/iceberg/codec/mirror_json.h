#pragma once

#include <string>

#include "iceberg/model/mirror.h"
#include "platform/base/json.h"

namespace firn::iceberg {

// An object, in a form of Firn's own.
MirrorStep ReadMirrorStep(const Json& json);
std::string PrintMirrorStep(const MirrorStep& step);

}  // namespace firn::iceberg
