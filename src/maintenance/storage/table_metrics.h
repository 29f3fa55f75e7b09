#pragma once

#include <stop_token>

#include "maintenance/tiering/intelligent_tiering.h"
#include "platform/base/metrics.h"

namespace firn::maintenance {

// The figures on /metrics for the live tables of buckets that have a metrics configuration. Thread-safe.
class TableMetrics {
 public:
  static constexpr size_t kMaxTables = 10'000;

  enum Direction : size_t { kRead, kWrite };

  TableMetrics(catalog::Catalog& catalog, const IntelligentTiering& tiering)
      : catalog_(catalog), tiering_(tiering), started_at_(catalog.context.clock.Now()) {}

  void Count(const catalog::TableId& table, Direction direction, uint64_t bytes);

  // One query, and what is in memory. A table has no sizes until it has been measured.
  std::vector<Metrics::Family> Collect();
  // Lists the warehouses that have changed since they were last measured.
  void Measure(const std::stop_token& stop = {});
  // Forgets the tables that no longer have figures.
  void Prune() { Sync(); }

 private:
  struct Listed {
    catalog::TableId id;
    Metrics::Labels labels;
    int64_t revision = 0;
    int64_t last_run = 0;  // The number of its latest run of maintenance.
  };

  struct Measurement {
    TierAmounts tiers;
    size_t snapshots = 0;
    Amount compacted;  // In the runs since the server started, up to last_run.
    int64_t last_run = 0;
    int64_t changes = 0;  // Any change to the table raises this.
    Instant at;
    Instant rests_until;
  };

  struct Figures {
    std::array<int64_t, 2> requests{};  // By direction.
    std::array<int64_t, 2> bytes{};
    std::optional<Measurement> measured;
  };

  std::vector<Listed> Sync();
  Figures FiguresOf(const catalog::TableId& table);
  void MeasureIfStale(const Listed& table);
  void AddCompactions(const catalog::TableId& table, Measurement& measurement) const;

  catalog::Catalog& catalog_;
  const IntelligentTiering& tiering_;
  const Instant started_at_;
  std::mutex mutex_;
  std::map<catalog::TableId, Figures> figures_;
};

}  // namespace firn::maintenance
