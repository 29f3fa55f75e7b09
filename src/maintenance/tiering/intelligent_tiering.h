#pragma once

#include <array>
#include <map>
#include <set>

#include "maintenance/tiering/read_log.h"
#include "maintenance/tiering/tiering.h"
#include "platform/objects/tiered/store.h"

namespace firn::maintenance {

// AWS's access tiers. The last two are both in the cold store.
enum Tier : size_t { kFrequent, kInfrequent, kArchiveInstant };
inline constexpr std::array<std::string_view, 3> kTierNames = {"frequent", "infrequent", "archive_instant"};

using TierAmounts = std::array<Amount, kTierNames.size()>;

// Decides which files are cold, and moves them. Thread-safe.
class IntelligentTiering final : public Tiering {
 public:
  static constexpr uint64_t kMinFileBytes = 128 << 10;
  static constexpr Millis kInfrequentAfter = std::chrono::days(30);
  static constexpr Millis kArchiveAfter = std::chrono::days(90);
  static constexpr size_t kMaxRecalls = 10'000;  // Further files wait for the table's next run.
  // A table's jobs take turns, so a run that has moved files for this long leaves the rest to the next.
  static constexpr Millis kMovingTime = std::chrono::seconds(20);
  // Each commit wakes a run, and a run lists the whole warehouse. It does so no more often than this.
  static constexpr Millis kRest = std::chrono::hours(1);

  // `tiers` is the context's store, or null if there is no cold store.
  IntelligentTiering(const catalog::Context& context, objects::TieredStore* tiers, ReadLog& reads)
      : context_(context), tiers_(tiers), reads_(reads) {}

  Outcome Run(const Subject& subject) override;
  std::function<bool(const iceberg::DataFile&)> ColdFiles(const catalog::TableRecord& table) override;

  // Why no file of a table with Intelligent-Tiering would move; otherwise empty.
  std::string_view Obstacle(const catalog::TableRecord& table) const;
  // All that is in the warehouse. It takes a listing.
  TierAmounts Measure(const catalog::TableRecord& table) const;

  // A client has read a cold file.
  void QueueRecall(const objects::ObjectPath& path);
  // Brings one of those back. False if none was queued.
  bool RecallOne();

 private:
  struct File {
    objects::ObjectPath path;
    objects::ObjectInfo info;
    bool is_cold = false;
  };

  // The state of one run.
  struct Pass {
    const Subject& subject;
    Outcome outcome;
    std::optional<Instant> deadline;  // Set by the first move.
    bool out_of_time = false;
  };

  void Survey(Pass& pass) const;
  std::optional<Instant> RestsUntil(const catalog::TableId& table);
  void BeginRest(const catalog::TableId& table);
  void ForEachFile(const catalog::TableRecord& table, const std::function<void(const File&)>& visit) const;
  void Place(Pass& pass, const File& file, Instant used_at) const;

  catalog::Context context_;
  objects::TieredStore* tiers_;
  ReadLog& reads_;
  std::mutex mutex_;
  std::set<std::pair<std::string, std::string>> recalls_;  // Buckets and keys.
  std::map<catalog::TableId, Instant> rests_until_;
};

}  // namespace firn::maintenance
