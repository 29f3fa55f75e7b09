#pragma once

#include <string>
#include <vector>

#include "iceberg/model/change.h"
#include "iceberg/model/view.h"
#include "platform/base/json.h"

// Requirements and updates, in the REST specification's form. An unknown one fails with kInvalid and its name.
namespace firn::iceberg {

// An object with "requirements" and "updates".
Change ReadChange(const Json& json);
std::string PrintChange(const Change& change);
ViewChange ReadViewChange(const Json& json);

// An array.
std::vector<Update> ReadUpdates(const Json& json);
std::string PrintUpdates(const std::vector<Update>& updates);

}  // namespace firn::iceberg
