#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "iceberg/model/type.h"

namespace firn::ingest::postgres {

// For a type that is neither a domain nor an array. Any that Iceberg has no exact counterpart of is a string.
iceberg::Type TypeFor(uint32_t oid, int32_t modifier);

// Appends the cell for a value in PostgreSQL's text form. Returns false, and appends nothing, if the type cannot hold
// it.
bool PutValue(std::string& row, const iceberg::Type& type, std::string_view text);

}  // namespace firn::ingest::postgres
