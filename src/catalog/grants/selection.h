#pragma once

#include <optional>
#include <string>
#include <vector>

#include "catalog/grants/cells.h"
#include "catalog/state/table_rows.h"
#include "iceberg/model/schema.h"

namespace firn::catalog::grants {

// Columns as requests and replies give them.
struct ColumnNames {
  std::vector<std::string> names;
  bool excluded = true;

  bool IsAll() const { return excluded && names.empty(); }
};

// What a data filter or a grant on columns stores. An exclusion is kept as the columns that it left at the time, so
// one that is added later, under whatever name, is hidden too.
struct Selection {
  Cells cells;
  std::string table_uuid;                           // Of the metadata whose field ids these are.
  bool by_exclusion = false;                        // How to show the columns.
  std::vector<iceberg::FieldId> grantable_columns;  // Of a grant.

  // Fails with kInvalid if the schema lacks a column, or none is left.
  static Selection OfColumns(const ColumnNames& columns, const iceberg::Schema& schema, const std::string& table_uuid);
  static Selection Parse(const std::string& json);
  std::string Print() const;

  // False once the table has been pointed at another table's metadata, where the ids mean other columns.
  bool Fits(const TableRecord& table) const;
  ColumnNames NamesIn(const iceberg::Schema& schema) const;
  bool operator==(const Selection&) const = default;
};

}  // namespace firn::catalog::grants
