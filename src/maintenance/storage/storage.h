#pragma once

#include "maintenance/storage/settings.h"
#include "maintenance/storage/table_metrics.h"
#include "platform/jobs/chore.h"

namespace firn::maintenance {

struct StorageOptions {
  objects::TieredStore* tiers = nullptr;  // The catalog's store, if there is a cold one.
  objects::EncryptionCheck check_encryption;
  bool automatic = true;   // Whether maintenance runs unasked, which is the only way that tiering does.
  bool background = true;  // Otherwise reads are flushed, files recalled and tables measured only on request.
};

struct StorageStatus {
  std::string_view storage_class;
  TierAmounts tiers;
  std::string_view note;  // Why nothing moves, though the class asks for it.
};

// How tables are stored and used: their settings, tiers and figures, wired to what clients read and write. Thread-safe.
class Storage final : public catalog::WarehouseWatcher {
 public:
  // It must be made and destroyed while no request runs.
  Storage(catalog::Catalog& catalog, const StorageOptions& options);
  ~Storage() override;

  const StorageSettings& settings() const { return settings_; }
  IntelligentTiering& tiering() { return tiering_; }
  ReadLog& reads() { return reads_; }
  TableMetrics& metrics() { return metrics_; }

  StorageStatus StatusOf(const access::Caller& caller, const catalog::TableName& name);
  // Brings back the cold files that clients have read.
  void Recall(const std::stop_token& stop = {});
  // Has the tables measured afterwards, for the next scrape.
  std::vector<Metrics::Family> Scrape();

  void OnRead(const catalog::TableRecord& table, const objects::ObjectPath& path, const objects::Object& object,
              uint64_t bytes) override;
  void OnWrite(const catalog::TableRecord& table, uint64_t bytes) override;
  std::string_view StorageClassOf(const catalog::TableRecord& table) override;

 private:
  // What a request needs to know of a table's settings.
  struct Profile {
    bool tiered = false;
    bool metered = false;
  };

  Profile ProfileOf(const catalog::TableRecord& table);
  void OnMetricsChange();

  catalog::Catalog& catalog_;
  const bool automatic_;
  StorageSettings settings_;
  ReadLog reads_;
  IntelligentTiering tiering_;
  TableMetrics metrics_;

  std::mutex mutex_;
  std::unordered_map<std::string, Profile> profiles_;  // By the table's id.
  uint64_t metrics_changes_ = 0;

  std::optional<jobs::Chore> flushing_;
  std::optional<jobs::Chore> recalling_;
  std::optional<jobs::Chore> measuring_;
};

}  // namespace firn::maintenance
