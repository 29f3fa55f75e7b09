#include "ingest/meters.h"

namespace firn::ingest {

std::shared_ptr<Meter> Meters::Of(const std::string& arn) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Meter>& meter = meters_[arn];
  if (!meter) meter = std::make_shared<Meter>();
  return meter;
}

void Meters::Forget(const std::string& arn) {
  const std::scoped_lock lock(mutex_);
  meters_.erase(arn);
}

int64_t Meters::BehindSinceMs(const std::string& arn) const {
  const std::scoped_lock lock(mutex_);
  const auto found = meters_.find(arn);
  return found == meters_.end() ? 0 : found->second->behind_since_ms.load();
}

std::vector<Metrics::Family> Meters::Scrape(Instant now) const {
  Metrics::Family rows{"firn_ingest_rows_total", "Rows and changes that have been committed."};
  Metrics::Family aside{"firn_ingest_set_aside_total", "Values put in a rescue column, or records in an error bucket."};
  Metrics::Family failures{"firn_ingest_errors_total", "Attempts that failed, and are tried again."};
  Metrics::Family lag{"firn_ingest_lag_seconds", "How long the oldest change that is not yet committed has waited."};
  const std::scoped_lock lock(mutex_);
  for (const auto& [arn, meter] : meters_) {
    const Metrics::Labels labels = {{"arn", arn}};
    const int64_t since_ms = meter->behind_since_ms;
    const int64_t lag_ms = since_ms == 0 ? 0 : std::max<int64_t>(EpochMillis(now) - since_ms, 0);
    rows.samples.emplace_back(labels, static_cast<double>(meter->rows));
    aside.samples.emplace_back(labels, static_cast<double>(meter->set_aside));
    failures.samples.emplace_back(labels, static_cast<double>(meter->failures));
    lag.samples.emplace_back(labels, static_cast<double>(lag_ms) / 1000);
  }
  return {rows, aside, failures, lag};
}

}  // namespace firn::ingest
