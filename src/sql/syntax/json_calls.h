#pragma once

#include "sql/syntax/cursor.h"
#include "sql/syntax/tree.h"

// Each reads what stands between the brackets into a kCall, and makes its clauses further arguments.
namespace firn::sql::grammar {

// json_exists(text, path, the result of an error)
void ReadJsonExists(Cursor& in, Expr& call);
// json_query(text, path, 'none' or 'conditional' or 'unconditional' wrapper, whether to omit quotes)
void ReadJsonQuery(Cursor& in, Expr& call);
// json_value(text, path, a NULL of the result's type)
void ReadJsonValue(Cursor& in, Expr& call);

}  // namespace firn::sql::grammar
