#pragma once

#include "catalog/glue/description.h"
#include "iceberg/model/new_table.h"
#include "platform/base/json.h"

// Reading Glue's descriptions of a table. Each fails, naming the member, for what no Iceberg table can have.
namespace firn::api::glue {

// Of a TableInput.
catalog::Annotations ReadAnnotations(const Json& input);

iceberg::TableDefinition DefinitionOfColumns(const std::vector<catalog::GlueColumn>& columns);
// Of a CreateIcebergTableInput.
iceberg::TableDefinition ReadIcebergDefinition(const Json& input);

}  // namespace firn::api::glue
