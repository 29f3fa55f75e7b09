#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "iceberg/model/value.h"

// Values as the specification's JSON spells them, without quotes: 14.20, 2017-11-16T22:31:08.123456+00:00, hex for
// bytes.
namespace firn::iceberg {

// Null is "null". A fraction of a second is left out if it is 0, and otherwise has all its digits.
std::string FormatValue(const Value& value, const Type& type);

// Nothing if the text is not exactly a value of the type: no digit is ever dropped.
std::optional<Value> ParseValue(std::string_view text, const Type& type);

}  // namespace firn::iceberg
