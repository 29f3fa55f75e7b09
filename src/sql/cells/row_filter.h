#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "catalog/grants/cells.h"
#include "iceberg/model/schema.h"
#include "sql/syntax/tree.h"

namespace firn::sql {

// Checks the FilterExpression of a data cell filter: comparisons of columns, or of structs' fields, with constants,
// joined by AND, OR and NOT. Fails with kInvalid, naming the cause.
//
// Gives the field that each name in it stands for. A name is in lower case, with dots between its parts. Kept beside
// the text, this lets the filter follow its columns through renames, and never pass to a namesake.
std::map<std::string, iceberg::FieldId> CheckRowFilter(std::string_view expression, const iceberg::Schema& schema);

// The filter as a condition on a StoredTable. It is FALSE if the schema lacks one of its columns.
Expr ConditionOf(const catalog::grants::RowFilter& filter, const iceberg::Schema& schema);

}  // namespace firn::sql
