#include "ingest/total_rows.h"

namespace firn::ingest::total_rows {

Totals Of(db::Transaction& txn, const std::string& arn) {
  std::optional<db::Row> row = txn.QueryOne(
      "SELECT written, set_aside, failures, failing_since, written_at FROM ingest_totals WHERE arn = $1", {arn});
  return row ? Totals{row->Integer(), row->Integer(), row->Integer(), row->OptionalTime(), row->OptionalTime()}
             : Totals();
}

void AddRows(db::Transaction& txn, const std::string& arn, int64_t rows, int64_t set_aside, Instant now) {
  txn.Execute(
      "INSERT INTO ingest_totals AS t VALUES ($1, $2, $3, 0, NULL, $4) ON CONFLICT (arn) DO UPDATE SET "
      "written = t.written + $2, set_aside = t.set_aside + $3, failing_since = NULL, "
      "written_at = COALESCE($4, t.written_at)",
      {arn, rows, set_aside, rows > 0 ? std::optional(now) : std::nullopt});
}

void AddFailure(db::Transaction& txn, const std::string& arn, Instant now) {
  txn.Execute(
      "INSERT INTO ingest_totals AS t VALUES ($1, 0, 0, 1, $2, NULL) ON CONFLICT (arn) DO UPDATE SET "
      "failures = t.failures + 1, failing_since = COALESCE(t.failing_since, $2)",
      {arn, now});
}

void Delete(db::Transaction& txn, const std::string& arn) {
  txn.Execute("DELETE FROM ingest_totals WHERE arn = $1", {arn});
}

}  // namespace firn::ingest::total_rows
