#pragma once

#include "ingest/postgres/target_table.h"

namespace firn::ingest::postgres {

// Appends the rows that the session's transaction sees. Fails with Reload if the table has been written anew since that
// began, because it would then look empty.
void CopyRows(Session& session, const Table& table, TargetTable& target);

}  // namespace firn::ingest::postgres
