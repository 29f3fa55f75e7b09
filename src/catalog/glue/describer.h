#pragma once

#include "catalog/catalog.h"
#include "catalog/glue/description.h"
#include "catalog/state/glue_rows.h"

namespace firn::catalog {

// The stored form, for kAnnotationsSetting. The location is that of the metadata which the client had in mind.
// Fails with kInvalid if it is too large.
std::string PrintAnnotations(const Annotations& annotations, const std::string& metadata_location);

// Joins the metadata and the annotations of a version that the caller may see.
GlueTable DescribeForGlue(Catalog& catalog, const version_rows::Version& version, bool is_current);
GlueTable DescribeForGlue(Catalog& catalog, const TableRecord& table);

// The table that has this second name, if any.
std::optional<TableRecord> FindBySecondName(Catalog& catalog, const TableName& name);

}  // namespace firn::catalog
