#pragma once

#include <string>
#include <string_view>

#include "iceberg/model/table_metadata.h"
#include "sql/syntax/statement.h"

// Athena's table properties as Iceberg's. A name with a dot is Iceberg's own, and stays as it is.
namespace firn::sql::statements {

inline constexpr std::string_view kSnapshotAgeProperty = "history.expire.max-snapshot-age-ms";
inline constexpr std::string_view kTargetSizeProperty = "write.target-file-size-bytes";

// The value of a property that must be a plain literal.
std::string LiteralText(const Property& property);

// Refuses, by name, what Firn would not honour. The result may hold "format-version".
StringMap ToIcebergProperties(const std::vector<Property>& properties);
std::string ToIcebergName(const Identifier& key);
// Refuses values with which Firn could not write to the table.
void CheckWritable(const iceberg::TableMetadata& table, Position at);

// Under Athena's names where it has them.
StringMap ShownProperties(const iceberg::TableMetadata& table);

struct ChangeMode {
  bool copy_on_write = false;
  bool serializable = true;
};

// For "delete", "update" or "merge".
ChangeMode ChangeModeOf(const iceberg::TableMetadata& table, std::string_view operation);

}  // namespace firn::sql::statements
