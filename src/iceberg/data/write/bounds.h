#pragma once

#include <optional>
#include <string>

#include "iceberg/model/value.h"

// A column's least and greatest value as a manifest's bounds. Strings are cut to `length` code points and binaries to
// as many bytes; other types stay whole.
namespace firn::iceberg {

std::string LowerBound(const Value& least, const Type& type, size_t length);
// Nothing if no value that short is great enough.
std::optional<std::string> UpperBound(const Value& greatest, const Type& type, size_t length);

}  // namespace firn::iceberg
