#include "iceberg/ops/locations.h"

#include "iceberg/model/properties.h"

namespace firn::iceberg {

std::string DataFolder(const TableMetadata& table) {
  return property::Folder(table.properties, property::kDataPath, table.location, "data");
}

std::string MetadataFolder(const TableMetadata& table) {
  return property::Folder(table.properties, property::kMetadataPath, table.location, "metadata");
}

}  // namespace firn::iceberg
