#pragma once

#include "iceberg/codec/avro/decoder.h"
#include "iceberg/codec/avro/encoder.h"
#include "iceberg/model/value.h"

// Iceberg's primitive values in Avro.
namespace firn::iceberg::avro {

inline constexpr size_t kUuidBytes = 16;

// The fewest bytes that hold every decimal of the precision.
size_t DecimalWidth(int precision);

// Reads a node that is present as a value of the type, which may have been promoted since the node was written.
// The type `unknown` takes the value as it comes. Fails with kCorrupt.
Value ReadValue(Decoder& in, const Node& node, const Type& type);

// Writes a field of a TupleType. Fails with kInvalid if the value is not of the field's type.
void WriteOptionalValue(Encoder& out, const Field& field, const Value& value);

}  // namespace firn::iceberg::avro
