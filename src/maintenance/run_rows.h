#pragma once

#include <map>
#include <vector>

#include "catalog/names.h"
#include "maintenance/run.h"
#include "platform/db/database.h"

// The statements on `maintenance_status` and `maintenance_history`.
namespace firn::maintenance::run_rows {

inline constexpr int64_t kRunsKept = 200;  // For each table.

// Does nothing for a table that is gone.
void Record(db::Transaction& txn, const catalog::TableId& table, const Run& run);

std::map<Step, Run> Latest(db::Transaction& txn, const catalog::TableId& table);
// The latest first.
std::vector<Run> History(db::Transaction& txn, const catalog::TableId& table);

}  // namespace firn::maintenance::run_rows
