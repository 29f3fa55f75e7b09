#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "iceberg/model/value.h"
#include "platform/base/json.h"

namespace firn::ingest::dynamodb {

// One of DynamoDB's typed values, such as {"N": "1.5"}.
struct Attribute {
  explicit Attribute(const Json& typed);

  // Empty maps hold nothing either.
  bool IsNull() const;
  // Without its types. A number keeps its digits, and bytes are base64.
  std::string PlainText() const;

  std::string_view kind;
  Json value;
};

// The same text for all spellings of a number.
std::string NormalNumber(std::string_view text);
// Nothing unless the double, printed in its shortest form, is that very number.
std::optional<double> ExactDouble(std::string_view text);
// Microseconds since 1970, by one of Glue's ConversionSpecs.
std::optional<int64_t> InstantOf(const Attribute& attribute, std::string_view conversion);

}  // namespace firn::ingest::dynamodb
