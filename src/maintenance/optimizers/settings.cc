#include "maintenance/optimizers/settings.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"

namespace firn::maintenance {
namespace {

struct TypeNames {
  std::string_view type;
  std::string_view member;
};

// In the order of OptimizerType.
constexpr auto kTypes = std::to_array<TypeNames>({{"compaction", "compactionConfiguration"},
                                                  {"retention", "retentionConfiguration"},
                                                  {"orphan_file_deletion", "orphanFileDeletionConfiguration"}});

std::optional<Json> IcebergPart(OptimizerType type, const Json& optimizer) {
  const std::optional<Json> own = optimizer.Find(kTypes.at(static_cast<size_t>(type)).member);
  if (!own) return std::nullopt;
  own->AllowOnly({"icebergConfiguration"});
  return own->Find("icebergConfiguration");
}

std::optional<int32_t> Number(const Json& settings, std::string_view key, int32_t lowest = 1,
                              int32_t highest = INT32_MAX) {
  const auto number = settings.Optional<int32_t>(key);
  if (number && (*number < lowest || *number > highest)) {
    settings.At(key).Reject(fmt::format("must be from {} to {}", lowest, highest));
  }
  return number;
}

Millis RunRate(const Json& settings) {
  return std::chrono::hours(Number(settings, "runRateInHours", 3, 168).value_or(24));
}

void ApplyCompaction(const Json& settings, Configuration& configuration) {
  settings.AllowOnly({"strategy", "minInputFiles", "deleteFileThreshold"});
  const auto strategy = settings.GetOr<std::string_view>("strategy", "binpack");
  if (strategy != "binpack" && strategy != "sort" && strategy != "z-order") {
    settings.At("strategy").Reject("must be binpack, sort or z-order");
  }
  configuration.compaction = {.strategy = Strategy::kBinpack};
  if (strategy != "binpack")
    configuration.compaction.strategy = strategy == "sort" ? Strategy::kSort : Strategy::kZOrder;
  configuration.tuning.min_input_files = Number(settings, "minInputFiles");
  configuration.tuning.delete_file_threshold = Number(settings, "deleteFileThreshold");
}

void ApplyRetention(const Json& settings, Configuration& configuration) {
  settings.AllowOnly(
      {"snapshotRetentionPeriodInDays", "numberOfSnapshotsToRetain", "cleanExpiredFiles", "runRateInHours"});
  Tuning& tuning = configuration.tuning;
  configuration.snapshots.enabled = true;
  tuning.intervals[Step::kSnapshotExpiry] = RunRate(settings);
  if (const auto days = Number(settings, "snapshotRetentionPeriodInDays")) {
    tuning.retention["history.expire.max-snapshot-age-ms"] = std::to_string(Millis(std::chrono::days(*days)).count());
  }
  if (const auto count = Number(settings, "numberOfSnapshotsToRetain")) {
    tuning.retention["history.expire.min-snapshots-to-keep"] = std::to_string(*count);
  }
  if (settings.GetOr("cleanExpiredFiles", true)) configuration.removal = {.unreferenced_days = 0, .noncurrent_days = 0};
}

void ApplyOrphanFiles(const Json& settings, Configuration& configuration) {
  settings.AllowOnly({"orphanFileRetentionPeriodInDays", "location", "runRateInHours"});
  const int32_t days = Number(settings, "orphanFileRetentionPeriodInDays").value_or(3);
  const Millis interval = RunRate(settings);
  // Retention that cleans up takes the same files, and sooner.
  if (configuration.removal.enabled) return;
  configuration.removal = {.unreferenced_days = days, .noncurrent_days = 0};
  configuration.tuning.intervals[Step::kRemoval] = interval;
}

}  // namespace

std::string_view NameOf(OptimizerType type) { return kTypes.at(static_cast<size_t>(type)).type; }

OptimizerType ReadOptimizerType(const Json& name) {
  const auto* found = std::ranges::find(kTypes, name.As<std::string_view>(), &TypeNames::type);
  if (found == kTypes.end()) name.Reject("must be compaction, retention or orphan_file_deletion");
  return static_cast<OptimizerType>(found - kTypes.begin());
}

std::string SettingOf(OptimizerType type) { return fmt::format("optimizer/{}", NameOf(type)); }

void ApplyOptimizer(OptimizerType type, const Json& optimizer, Configuration& configuration) {
  optimizer.AllowOnly({"roleArn", "enabled", kTypes.at(static_cast<size_t>(type)).member});
  const JsonDocument nothing("{}");
  constexpr std::array kAppliers = {ApplyCompaction, ApplyRetention, ApplyOrphanFiles};
  Configuration applied = configuration;
  kAppliers.at(static_cast<size_t>(type))(IcebergPart(type, optimizer).value_or(nothing.root()), applied);
  if (optimizer.Get<bool>("enabled")) configuration = std::move(applied);
}

std::optional<std::string> OrphanLocation(const Json& optimizer) {
  const std::optional<Json> settings = IcebergPart(OptimizerType::kOrphanFiles, optimizer);
  return settings ? settings->Optional<std::string>("location") : std::nullopt;
}

Configuration ConfigurationOfOptimizers(db::Transaction& txn, const catalog::TableId& table) {
  Configuration configuration{{.enabled = false}, {.enabled = false}, {.enabled = false}};
  for (const OptimizerType type :
       {OptimizerType::kCompaction, OptimizerType::kRetention, OptimizerType::kOrphanFiles}) {
    const std::optional<std::string> stored = catalog::setting_rows::Find(txn, table.value, SettingOf(type));
    if (!stored) continue;
    const JsonDocument document(*stored);
    ApplyOptimizer(type, document.root(), configuration);
  }
  configuration.follows_commits = configuration.removal.enabled;
  return configuration;
}

}  // namespace firn::maintenance
