#pragma once

#include <string>

#include "sql/engine/channel.h"
#include "sql/natives/duckdb_api.h"

namespace firn::sql {

// Runs one statement, and sends its result or its error. The query waits while the server does not read.
void Answer(duckdb_connection connection, const std::string& query, const Channel& channel);

}  // namespace firn::sql
