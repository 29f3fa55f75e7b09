#pragma once

#include "iceberg/model/new_table.h"
#include "platform/base/json.h"

namespace firn::api::s3tables {

// Reads the `metadata` of CreateTable.
iceberg::TableDefinition ReadTableDefinition(const Json& metadata);

}  // namespace firn::api::s3tables
