#include "replication/source/lag_rows.h"

namespace firn::replication::lag_rows {
namespace {

constexpr int64_t kSpanMs = 10'000;
constexpr int64_t kSpansKept = 1000;

}  // namespace

void Note(db::Transaction& txn, const std::string& link, Lag lag) {
  const int64_t span = EpochMillis(lag.at) / kSpanMs;
  const int64_t lag_ms = std::max<int64_t>(lag.longest.count(), 0);
  constexpr std::string_view kRaise =
      "UPDATE link_lags SET lag_ms = CASE WHEN lag_ms < $3 THEN $3 ELSE lag_ms END WHERE link = $1 AND span = $2";
  if (txn.Execute(kRaise, {link, span, lag_ms}) > 0) return;
  txn.Execute("INSERT INTO link_lags VALUES ($1, $2, $3)", {link, span, lag_ms});
  txn.Execute(
      "DELETE FROM link_lags WHERE link = $1 AND span <= "
      "(SELECT span FROM link_lags WHERE link = $1 ORDER BY span DESC LIMIT 1 OFFSET $2)",
      {link, kSpansKept});
}

std::vector<Lag> Of(db::Transaction& txn, const std::string& link) {
  std::vector<Lag> lags;
  for (db::Row& row : txn.Query("SELECT span, lag_ms FROM link_lags WHERE link = $1 ORDER BY span", {link}))
    lags.push_back({FromEpochMillis(row.Integer() * kSpanMs), Millis(row.Integer())});
  return lags;
}

}  // namespace firn::replication::lag_rows
