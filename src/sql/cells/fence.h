#pragma once

#include <string>
#include <vector>

#include "iceberg/model/expression.h"
#include "iceberg/model/schema.h"
#include "sql/queries/translate.h"

// Keeps a user's expressions away from hidden cells, whose values an error would give away. Both functions take and
// give a SELECT of DuckDB's whose columns are c0, c1 and so on.
namespace firn::sql {

// The same rows, but nothing that is computed from them can be moved into the SELECT or meet what it has left out.
std::string Fenced(const std::string& select, const std::vector<OutputColumn>& columns);

// Leaves out rows that fail the filter, as far as comparisons that never fail can tell. So DuckDB still skips row
// groups behind a fence.
std::string Narrowed(const std::string& select, const std::vector<iceberg::Field>& fields,
                     const iceberg::Expression& filter);

}  // namespace firn::sql
