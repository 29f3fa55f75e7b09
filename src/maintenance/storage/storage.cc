#include "maintenance/storage/storage.h"

#include "catalog/state/setting_rows.h"
#include "platform/base/log.h"

namespace firn::maintenance {
namespace {

constexpr size_t kMaxProfiles = 50'000;
constexpr Millis kFlushInterval = std::chrono::minutes(1);
constexpr const char* kCannotFlush = "cannot record which files were read";

}  // namespace

Storage::Storage(catalog::Catalog& catalog, const StorageOptions& options)
    : catalog_(catalog),
      automatic_(options.automatic),
      settings_(catalog, options.check_encryption, [this] { OnMetricsChange(); }),
      reads_(catalog.context),
      tiering_(catalog.context, options.tiers, reads_),
      metrics_(catalog, tiering_) {
  catalog_.objects.Watch(this);
  if (!options.background) return;
  flushing_.emplace(kCannotFlush, kFlushInterval, [this](const std::stop_token&) { reads_.Flush(); });
  measuring_.emplace("cannot measure the tables", std::nullopt,
                     [this](const std::stop_token& stop) { metrics_.Measure(stop); });
  if (options.tiers == nullptr) return;
  recalling_.emplace("cannot bring files back", std::nullopt, [this](const std::stop_token& stop) { Recall(stop); });
}

Storage::~Storage() {
  catalog_.objects.Watch(nullptr);
  if (!flushing_) return;
  try {
    reads_.Flush();
  } catch (const std::exception& error) {
    Log(LogLevel::kWarning, kCannotFlush).With("error", error.what());
  }
}

void Storage::Recall(const std::stop_token& stop) {
  // First, so that after a crash a job still knows to send the file away again, and when.
  reads_.Flush();
  while (!stop.stop_requested() && tiering_.RecallOne()) {
  }
}

Storage::Profile Storage::ProfileOf(const catalog::TableRecord& table) {
  std::unique_lock lock(mutex_);
  if (const auto found = profiles_.find(table.id.value); found != profiles_.end()) return found->second;
  const uint64_t changes = metrics_changes_;
  lock.unlock();
  const Profile profile = catalog_.context.database.Read([&](db::Transaction& txn) {
    namespace rows = catalog::setting_rows;
    return Profile{rows::Find(txn, table.id.value, rows::kStorageClass) == kIntelligentTiering,
                   rows::Find(txn, table.bucket_id.value, StorageSettings::kMetrics).has_value()};
  });
  lock.lock();
  if (profiles_.size() >= kMaxProfiles) profiles_.clear();
  // A staged table gets its settings with its first commit.
  if (changes == metrics_changes_ && table.state == catalog::State::kLive) profiles_.emplace(table.id.value, profile);
  return profile;
}

void Storage::OnMetricsChange() {
  {
    const std::scoped_lock lock(mutex_);
    ++metrics_changes_;
    profiles_.clear();
  }
  metrics_.Prune();
  if (measuring_) measuring_->Poke();
}

void Storage::OnRead(const catalog::TableRecord& table, const objects::ObjectPath& path, const objects::Object& object,
                     uint64_t bytes) {
  const Profile profile = ProfileOf(table);
  if (profile.metered) metrics_.Count(table.id, TableMetrics::kRead, bytes);
  if (object.info.size < IntelligentTiering::kMinFileBytes || catalog_.context.store_is_remote) return;
  if (profile.tiered && reads_.Note(table.id, path.key) && flushing_) flushing_->Poke();
  if (!objects::TieredStore::IsCold(object)) return;
  tiering_.QueueRecall(path);
  if (recalling_) recalling_->Poke();
}

void Storage::OnWrite(const catalog::TableRecord& table, uint64_t bytes) {
  if (ProfileOf(table).metered) metrics_.Count(table.id, TableMetrics::kWrite, bytes);
}

std::string_view Storage::StorageClassOf(const catalog::TableRecord& table) {
  return ProfileOf(table).tiered ? kIntelligentTiering : catalog::kStandardClass;
}

StorageStatus Storage::StatusOf(const access::Caller& caller, const catalog::TableName& name) {
  const catalog::TableRecord table =
      catalog_.finder.Table(caller, name, catalog::Kind::kTable, {"s3tables:GetTableStorageClass"});
  StorageStatus status{StorageClassOf(table), tiering_.Measure(table)};
  if (status.storage_class != kIntelligentTiering) return status;
  status.note = tiering_.Obstacle(table);
  if (status.note.empty() && !automatic_) status.note = "nothing moves, because automatic maintenance is off";
  return status;
}

std::vector<Metrics::Family> Storage::Scrape() {
  // Another node may have changed which buckets are measured.
  if (catalog_.context.database.membership().shared()) OnMetricsChange();
  std::vector<Metrics::Family> families = metrics_.Collect();
  if (measuring_) measuring_->Poke();
  return families;
}

}  // namespace firn::maintenance
