#include "maintenance/run_rows.h"

namespace firn::maintenance::run_rows {
namespace {

std::vector<Run> Select(db::Transaction& txn, std::string_view sql, const catalog::TableId& table) {
  std::vector<Run> runs;
  for (db::Row& row : txn.Query(sql, {table})) {
    const JsonDocument document(row.Text());
    runs.push_back(Run::Read(document.root()));
  }
  return runs;
}

}  // namespace

void Record(db::Transaction& txn, const catalog::TableId& table, const Run& run) {
  if (!txn.QueryOne("SELECT 1 FROM tables WHERE id = $1", {table})) return;
  const std::string text = run.Print();
  txn.Execute("INSERT INTO maintenance_status VALUES ($1, $2, $3) ON CONFLICT (table_id, step) DO UPDATE SET run = $3",
              {table, NameOf(run.step), text});
  // On a busy table, old metadata files would crowd out everything else.
  if (!run.failure && (!run.outcome.ChangedAnything() || run.step == Step::kReferences)) return;
  const int64_t number =
      txn.Query("SELECT COALESCE(MAX(number), 0) + 1 FROM maintenance_history WHERE table_id = $1", {table})
          .at(0)
          .Integer();
  txn.Execute("INSERT INTO maintenance_history VALUES ($1, $2, $3)", {table, number, text});
  txn.Execute("DELETE FROM maintenance_history WHERE table_id = $1 AND number <= $2", {table, number - kRunsKept});
}

std::map<Step, Run> Latest(db::Transaction& txn, const catalog::TableId& table) {
  std::map<Step, Run> latest;
  for (const Run& run : Select(txn, "SELECT run FROM maintenance_status WHERE table_id = $1", table)) {
    latest.emplace(run.step, run);
  }
  return latest;
}

std::vector<Run> History(db::Transaction& txn, const catalog::TableId& table) {
  return Select(txn, "SELECT run FROM maintenance_history WHERE table_id = $1 ORDER BY number DESC", table);
}

}  // namespace firn::maintenance::run_rows
