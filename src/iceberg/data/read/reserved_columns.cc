#include "iceberg/data/read/reserved_columns.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>

#include "iceberg/data/read/constants.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// Keeps the values of a column of longs, and gives each null `first + row * step`.
Column FillNulls(const Column& stored, int64_t first, int64_t step) {
  std::vector<int64_t> values(static_cast<size_t>(stored->length));
  for (int64_t row = 0; int64_t& value : values) {
    value = stored->IsValid(row) ? stored->GetValues<int64_t>(1)[row] : first + (row * step);
    ++row;
  }
  return arrow::ArrayData::Make(stored->type, stored->length, {nullptr, arrow::Buffer::FromVector(std::move(values))},
                                /*null_count=*/0);
}

}  // namespace

bool IsReservedColumn(FieldId id) {
  return id == kFilePathColumn || id == kPositionColumn || id == kRowIdColumn || id == kLastUpdatedSequenceColumn;
}

void FillReservedColumns(const std::vector<Field>& fields, const ManifestEntry& entry, ScannedRows& rows) {
  // A file from before version 3 has no first row id, and so no lineage to inherit.
  const std::optional<int64_t>& first_row_id = entry.file.first_row_id;
  for (size_t index = 0; index < fields.size(); ++index) {
    const Field& field = fields[index];
    if (!IsReservedColumn(field.id)) continue;
    FIRN_CHECK(field.type.kind == (field.id == kFilePathColumn ? TypeKind::kString : TypeKind::kLong));
    Column& column = rows.columns[index];
    if (field.id == kFilePathColumn) {
      column = RepeatValue(entry.file.path, field.type, rows.count);
    } else if (field.id == kPositionColumn) {
      column = FillNulls(RepeatValue({}, field.type, rows.count), rows.first_position, 1);
    } else if (field.id == kRowIdColumn && first_row_id) {
      column = FillNulls(column, *first_row_id + rows.first_position, 1);
    } else if (first_row_id && entry.data_sequence) {
      column = FillNulls(column, *entry.data_sequence, 0);
    }
  }
}

}  // namespace firn::iceberg
