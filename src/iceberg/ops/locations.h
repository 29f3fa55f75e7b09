#pragma once

#include <string>

#include "iceberg/model/table_metadata.h"

// Where a table's new files go, by its location and properties. Without a final slash.
namespace firn::iceberg {

std::string DataFolder(const TableMetadata& table);
std::string MetadataFolder(const TableMetadata& table);

}  // namespace firn::iceberg
