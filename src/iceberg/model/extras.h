#pragma once

#include "platform/base/text.h"

namespace firn::iceberg {

// Members of a metadata object that Firn does not interpret, as JSON text by name. They are written back as they came.
using Extras = StringMap;

}  // namespace firn::iceberg
