#pragma once

#include <vector>

#include "catalog/grants/cells.h"
#include "iceberg/model/schema.h"
#include "sql/queries/translate.h"

namespace firn::sql {

// The part of a table that a principal's grants cover, under one of the table's schemas. A cell shows if one grant
// covers both its row and its column. A row with no such cell is left out, and any other cell is NULL.
class VisibleCells {
 public:
  VisibleCells(iceberg::Schema schema, const std::vector<catalog::grants::Cells>& grants);

  // Those that show in any row, in the schema's order.
  std::vector<iceberg::Field> Fields() const;
  // Whether the column shows only in some of the rows that show.
  bool Masks(iceberg::FieldId column) const;

  // A query for the visible cells of these columns. Its one read is of the schema's columns.
  Translated Select(const std::vector<iceberg::FieldId>& columns, const QueryContext& context) const;

 private:
  struct Grant {
    catalog::grants::Cells cells;
    std::optional<Expr> condition;
  };

  iceberg::Schema schema_;
  std::vector<Grant> grants_;  // Each shows a column.
};

}  // namespace firn::sql
