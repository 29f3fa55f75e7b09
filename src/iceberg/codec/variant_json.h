#pragma once

#include <string_view>

#include "iceberg/model/value.h"
#include "platform/base/json_writer.h"

// Values as JSON for people and programs to read.
namespace firn::iceberg {

inline constexpr int kMaxVariantDepth = 200;

// Booleans, integers and finite reals are bare. All else is FormatValue's text as a string, so no digit is lost.
void WritePlainValue(JsonWriter& out, const Value& value, const Type& type);

// Decodes Parquet's variant encoding. Fails with kCorrupt.
void WriteVariant(JsonWriter& out, std::string_view metadata, std::string_view value);

}  // namespace firn::iceberg
