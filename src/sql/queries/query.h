#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sql/queries/scope.h"

// The translation of each kind of query and source, by the file that has it. They call each other.
namespace firn::sql::queries {

// query.cc
Rows TranslateQuery(const Query& query, const Environment& environment);
// Combines queries as this UNION, INTERSECT or EXCEPT does.
Rows Combine(const Query& operation, std::vector<Rows> operands, Translation& translation);
// A query with the same fields under new columns of these types.
Rows Coerced(const Rows& query, const std::vector<Type>& types, Translation& translation, Position at);

// values.cc
Rows TranslateValues(const Query& values, const Environment& environment);

// select.cc. With the query's ORDER BY and limits, since those see the SELECT's input.
Rows TranslateSelect(const Query& query, const Environment& environment);

// ordering.cc. Selects the fields of a source, in the order of these columns and within the query's limits.
Rows Ordered(const Query& query, Rows source, const std::vector<std::string>& keys, const Environment& environment);

// sources.cc
Rows TranslateSource(const Source& source, const Environment& environment);
// Gives the fields the source's aliases, if it has any.
void ApplyAliases(const Source& source, std::vector<Field>& fields);
void RenameFields(const std::vector<Identifier>& names, std::vector<Field>& fields, Position at);

// tables.cc. A stored table or a view.
Rows TranslateTable(const Source& table, const Environment& environment);

// joins.cc
Rows TranslateJoin(const Source& join, const Environment& environment);

// unnest.cc. Repeats each row of `from` for its elements; with `keep_empty`, at least once. Has only the new fields.
Rows Unnest(const Source& unnest, std::string_view from, QueryScope scope, bool keep_empty);

}  // namespace firn::sql::queries
