#pragma once

#include <cstddef>
#include <string_view>

#include "sql/syntax/statement.h"

// Each function reads the whole text. It refuses with SYNTAX_ERROR, with NOT_SUPPORTED for what Athena or Trino has
// and Firn does not, with INVALID_LITERAL and the like for what Trino's parser checks, or with QUERY_TEXT_TOO_LARGE.
namespace firn::sql {

inline constexpr size_t kMaxStatementCharacters = 262144;
// No tree is deeper, counting expressions, sources, queries and types together, so that recursion over one is safe.
inline constexpr int kMaxTreeDepth = 256;

// One statement, which a semicolon may end.
Statement ParseStatement(std::string_view text);

// The text of a view.
Query ParseQuery(std::string_view text);

// The text of an execution parameter.
Expr ParseExpression(std::string_view text);

TypeName ParseType(std::string_view text);

// An element of a CTAS's `partitioning`.
PartitionTerm ParsePartitionTerm(std::string_view text);

// Where the first semicolon outside quotes and comments is, or npos. Never fails.
size_t FindStatementEnd(std::string_view text);

}  // namespace firn::sql
