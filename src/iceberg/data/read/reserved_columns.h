#pragma once

#include "iceberg/data/read/file_scan.h"
#include "iceberg/model/manifest.h"

namespace firn::iceberg {

// Whether it is _file, _pos, _row_id or _last_updated_sequence_number. A file may store the last two.
bool IsReservedColumn(FieldId id);

// Fills in the reserved columns among the rows' first columns, which were read as `fields`.
void FillReservedColumns(const std::vector<Field>& fields, const ManifestEntry& entry, ScannedRows& rows);

}  // namespace firn::iceberg
