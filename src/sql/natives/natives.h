#pragma once

#include "sql/natives/duckdb_api.h"

namespace firn::sql {

// Adds the functions that are written in C++ to the connection's database. Their names start with firn_.
void RegisterNatives(duckdb_connection connection);

}  // namespace firn::sql
