#include "replication/lag_metrics.h"

#include "replication/source/link_rows.h"

namespace firn::replication {

std::vector<Metrics::Family> ScrapeLag(db::Database& database, Instant now) {
  constexpr int kMaxLinks = 1000;
  Metrics::Family seconds{"firn_replication_lag_seconds", "The age of the oldest commit that a replica lacks."};
  Metrics::Family commits{"firn_replication_lag_commits", "Commits that a replica lacks. A first copy counts as one."};
  Metrics::Family failed{"firn_replication_failed", "1 while the status is failed."};
  database.Read([&](db::Transaction& txn) {
    for (const Link& link : link_rows::Measured(txn, kMaxLinks)) {
      const catalog::TableName name = catalog::table_rows::FindById(txn, link.table).value().name;
      const Metrics::Labels labels = {
          {"bucket", name.bucket.Arn()}, {"table", name.ToString()}, {"destination", link.destination.Arn()}};
      const std::chrono::duration<double> lag = now - link.behind_since.value_or(now);
      seconds.samples.emplace_back(labels, std::max(lag.count(), 0.0));
      commits.samples.emplace_back(labels, static_cast<double>(link.commits_behind));
      failed.samples.emplace_back(labels, link.Status() == "failed" ? 1 : 0);
    }
  });
  return {seconds, commits, failed};
}

}  // namespace firn::replication
