#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "catalog/names.h"
#include "platform/base/text.h"
#include "platform/objects/object.h"

// A warehouse is where a table's files are. Firn gives each table a bucket of its own for that; a registered table may
// instead have a prefix in an ordinary bucket, as those of the default catalog do.
namespace firn::catalog {

std::string NewWarehouse(const TableId& table);
bool IsWarehouseBucket(std::string_view bucket);
bool HasOwnBucket(std::string_view warehouse);

// Fails with kInvalid unless it is an s3:// URI.
objects::ObjectPath ParseLocation(std::string_view location);
// The warehouse at a location that a user chose. Fails with kInvalid unless that is a plain path in an ordinary bucket.
std::string WarehouseAt(std::string_view location);
bool IsInWarehouse(std::string_view warehouse, std::string_view location);

// Fails with kInvalid if the location, or a property that redirects files, points outside the warehouse.
void CheckStaysInWarehouse(std::string_view warehouse, std::string_view location, const StringMap& properties);

// Where the next metadata file of a table or view goes.
std::string NextMetadataLocation(std::string_view location, const StringMap& properties,
                                 const std::optional<std::string>& previous);

}  // namespace firn::catalog
