#include "maintenance/steps.h"

#include "catalog/hosted_table.h"
#include "maintenance/compaction/shares.h"
#include "maintenance/expiry/records.h"
#include "maintenance/expiry/snapshots.h"
#include "maintenance/removal/removal.h"

namespace firn::maintenance {
namespace {

// AWS allows more days than a time can have, and a thousand years is as good.
Millis Days(int64_t days) { return std::chrono::days(std::min<int64_t>(days, 365'000)); }

Outcome CompactTable(const Subject& subject, const Configuration& configuration, const Options& options,
                     const std::optional<Wishes>& wishes) {
  const CompactionSettings& settings = configuration.compaction;
  catalog::HostedTable table = subject.Host();
  CompactionOptions chosen{.strategy = settings.strategy,
                           .target_file_bytes = int64_t{settings.target_file_mb} << 20,
                           .memory_bytes = options.memory_bytes,
                           .thorough = wishes.has_value(),
                           .dry_run = subject.dry_run,
                           .min_input_files = configuration.tuning.min_input_files,
                           .delete_file_threshold = configuration.tuning.delete_file_threshold};
  if (wishes) {
    chosen.filter = wishes->filter;
    chosen.target_file_bytes = wishes->target_file_bytes.value_or(chosen.target_file_bytes);
  }
  if (options.tiering != nullptr) chosen.is_cold = options.tiering->ColdFiles(subject.table);
  if (subject.catalog.context.database.membership().shared()) {
    chosen.share_bytes = options.share_bytes;
    chosen.share_out = [&](const std::vector<Share>& all) { return shares::ShareOut(subject, chosen, all); };
  }
  return Compact(table, chosen, subject.catalog.context.clock, subject.report);
}

// What a replica's metadata says of retention is its source's. Its refs, too, go only when the source's do.
void IgnoreOwnRetention(iceberg::TableMetadata& table) {
  std::erase_if(table.properties, [](const auto& property) { return property.first.starts_with("history.expire."); });
  for (auto& [name, ref] : table.refs) ref = {ref.snapshot_id, ref.is_tag};
}

Outcome ExpireSnapshots(const Subject& subject, const Configuration& configuration, const Wishes& wishes) {
  const SnapshotSettings& settings = configuration.snapshots;
  const ExpiryOptions options{.min_snapshots = settings.min_snapshots,
                              .max_age = wishes.expire_older_than.value_or(std::chrono::hours(settings.max_age_hours)),
                              .age_was_asked_for = wishes.expire_older_than.has_value()};
  catalog::HostedTable table = subject.Host();
  const auto plan = [&](iceberg::TableMetadata present) {
    if (subject.table.replica_of) IgnoreOwnRetention(present);
    if (!options.age_was_asked_for) {
      for (const auto& [property, value] : configuration.tuning.retention) present.properties[property] = value;
    }
    return PlanExpiry(present, options, subject.Now());
  };
  Expiry expiry = plan(table.Load());
  if (subject.dry_run || expiry.change.updates.empty()) return expiry.outcome;
  // No requirement can say that no tag has been made meanwhile.
  table.CommitInTurn([&](const iceberg::TableMetadata& present) {
    expiry = plan(present);
    return expiry.change;
  });
  return expiry.outcome;
}

}  // namespace

bool IsEnabled(Step step, const Configuration& configuration) {
  switch (step) {
    case Step::kRecordExpiration:
      return configuration.records.enabled;
    case Step::kCompaction:
      return configuration.compaction.enabled;
    case Step::kSnapshotExpiry:
      return configuration.snapshots.enabled;
    case Step::kReferences:
      return configuration.follows_commits;
    case Step::kRemoval:
      return configuration.removal.enabled;
    case Step::kTiering:
      return configuration.tiered;
    default:
      return true;
  }
}

bool Concerns(Step step, const catalog::TableRecord& table) {
  if (table.state != catalog::State::kLive) return step == Step::kPurge;
  if (step == Step::kRemoval) return true;
  if (table.replica_of && (step == Step::kCompaction || step == Step::kRecordExpiration)) return false;
  return step != Step::kPurge && table.kind == catalog::Kind::kTable && table.metadata_location;
}

Outcome Perform(Step step, const Subject& subject, const Configuration& configuration, const Options& options,
                const std::optional<Wishes>& wishes) {
  const Millis unreferenced_age = Days(configuration.removal.unreferenced_days);
  const Millis noncurrent_age = Days(configuration.removal.noncurrent_days);
  switch (step) {
    case Step::kRecordExpiration: {
      catalog::HostedTable table = subject.Host();
      return ExpireRecords(table, {Days(configuration.records.days.value()), options.memory_bytes, subject.dry_run},
                           subject.catalog.context.clock, subject.report);
    }
    case Step::kCompaction:
      return CompactTable(subject, configuration, options, wishes);
    case Step::kSnapshotExpiry:
      return ExpireSnapshots(subject, configuration, wishes.value_or(Wishes()));
    case Step::kReferences:
      return FollowCommits(subject);
    case Step::kRemoval:
      return RemoveUnreferencedFiles(subject, {unreferenced_age, noncurrent_age, wishes && wishes->expire_older_than});
    case Step::kTiering:
      return options.tiering != nullptr ? options.tiering->Run(subject) : Outcome();
    case Step::kPurge:
      return Purge(subject, {options.undrop_period, unreferenced_age + noncurrent_age, wishes.has_value()});
  }
  return {};
}

}  // namespace firn::maintenance
