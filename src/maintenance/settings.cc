#include "maintenance/settings.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"
#include "platform/base/json_writer.h"

namespace firn::maintenance {
namespace {

// In the order of Strategy.
constexpr std::array<std::string_view, 4> kStrategies = {"auto", "binpack", "sort", "z-order"};

void MergeStatus(const Json& value, bool& enabled) {
  value.AllowOnly({"status", "settings"});
  const std::optional<Json> status = value.Find("status");
  if (!status) return;
  const auto word = status->As<std::string_view>();
  if (word != "enabled" && word != "disabled") status->Reject("must be enabled or disabled");
  enabled = word == "enabled";
}

// AWS wraps the settings in a union, whose member must be that of the configuration's type.
std::optional<Json> SettingsIn(const Json& value, std::string_view type, std::initializer_list<std::string_view> keys) {
  const std::optional<Json> choice = value.Find("settings");
  if (!choice) return std::nullopt;
  choice->AllowOnly({type});
  const std::optional<Json> settings = choice->Find(type);
  if (settings) settings->AllowOnly(keys);
  return settings;
}

template <typename Number>
void MergeNumber(const Json& settings, std::string_view key, Number& number, int32_t lowest = 1,
                 int32_t highest = INT32_MAX, Code code = Code::kInvalid) {
  const auto given = settings.Optional<int64_t>(key);
  if (!given) return;
  if (*given < lowest || *given > highest) Fail(code, "{} must be from {} to {}", key, lowest, highest);
  number = static_cast<int32_t>(*given);
}

JsonWriter Begin(bool enabled) {
  JsonWriter out;
  out.BeginObject().Member("status", enabled ? "enabled" : "disabled").BeginObject("settings");
  return out;
}

std::string End(JsonWriter& out) { return out.EndObject().EndObject().TakeText(); }

}  // namespace

void Merge(const Json& value, CompactionSettings& settings) {
  MergeStatus(value, settings.enabled);
  const std::optional<Json> given = SettingsIn(value, CompactionSettings::kName, {"targetFileSizeMB", "strategy"});
  if (!given) return;
  MergeNumber(*given, "targetFileSizeMB", settings.target_file_mb, 64, 512);
  if (const std::optional<Json> strategy = given->Find("strategy")) {
    const auto* found = std::ranges::find(kStrategies, strategy->As<std::string_view>());
    if (found == kStrategies.end()) strategy->Reject("must be auto, binpack, sort or z-order");
    settings.strategy = static_cast<Strategy>(found - kStrategies.begin());
  }
}

void Merge(const Json& value, SnapshotSettings& settings) {
  MergeStatus(value, settings.enabled);
  const auto given = SettingsIn(value, SnapshotSettings::kName, {"minSnapshotsToKeep", "maxSnapshotAgeHours"});
  if (!given) return;
  MergeNumber(*given, "minSnapshotsToKeep", settings.min_snapshots);
  MergeNumber(*given, "maxSnapshotAgeHours", settings.max_age_hours);
}

void Merge(const Json& value, RemovalSettings& settings) {
  MergeStatus(value, settings.enabled);
  const auto given = SettingsIn(value, RemovalSettings::kName, {"unreferencedDays", "nonCurrentDays"});
  if (!given) return;
  MergeNumber(*given, "unreferencedDays", settings.unreferenced_days, 1, INT32_MAX, Code::kOutOfRange);
  MergeNumber(*given, "nonCurrentDays", settings.noncurrent_days, 1, INT32_MAX, Code::kOutOfRange);
}

void Merge(const Json& value, RecordSettings& settings) {
  MergeStatus(value, settings.enabled);
  if (const std::optional<Json> given = value.Find("settings")) {
    given->AllowOnly({"days"});
    MergeNumber(*given, "days", settings.days);
  }
  if (settings.enabled && !settings.days) Fail(Code::kInvalid, "record expiration needs settings.days");
}

std::string Print(const CompactionSettings& settings) {
  JsonWriter out = Begin(settings.enabled);
  out.BeginObject(CompactionSettings::kName).Member("targetFileSizeMB", settings.target_file_mb);
  return End(out.Member("strategy", kStrategies.at(static_cast<size_t>(settings.strategy))).EndObject());
}

std::string Print(const SnapshotSettings& settings) {
  JsonWriter out = Begin(settings.enabled);
  out.BeginObject(SnapshotSettings::kName).Member("minSnapshotsToKeep", settings.min_snapshots);
  return End(out.Member("maxSnapshotAgeHours", settings.max_age_hours).EndObject());
}

std::string Print(const RemovalSettings& settings) {
  JsonWriter out = Begin(settings.enabled);
  out.BeginObject(RemovalSettings::kName).Member("unreferencedDays", settings.unreferenced_days);
  return End(out.Member("nonCurrentDays", settings.noncurrent_days).EndObject());
}

std::string Print(const RecordSettings& settings) {
  JsonWriter out = Begin(settings.enabled);
  return End(out.Member("days", settings.days));
}

}  // namespace firn::maintenance
