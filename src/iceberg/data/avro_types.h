#pragma once

#include "iceberg/codec/avro/schema.h"
#include "iceberg/model/type.h"

namespace firn::iceberg {

// The Iceberg field that a node stores. Ids that the file lacks are negative. Fails with kCorrupt for an Avro type
// that Iceberg has no use for.
Field FieldOfAvro(const avro::Node& node);

// The nodes that store the `fields` of a nested type, or the two parts of a variant, in the order of the file.
const std::vector<avro::Node>& PartsOf(const avro::Node& node, const Type& type);

}  // namespace firn::iceberg
