#pragma once

#include "iceberg/model/expression.h"
#include "iceberg/model/manifest.h"

// What Iceberg's metadata says about a column's values.
namespace firn::iceberg {

ColumnRange RangeInFile(const DataFile& file, const Field& column);

// Of a partition field's own values.
ColumnRange RangeInManifest(const ManifestFile& manifest, size_t field_index, const Type& type);

// Of the source column, given that of what a transform made of it.
ColumnRange RangeBeforeTransform(const Transform& transform, const Type& source, ColumnRange transformed);

// Takes in what else is known of the same values.
void Narrow(ColumnRange& range, ColumnRange other);

}  // namespace firn::iceberg
