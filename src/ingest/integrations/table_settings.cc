#include "ingest/integrations/table_settings.h"

#include <algorithm>

#include "platform/base/error.h"

namespace firn::ingest {
namespace {

constexpr size_t kMaxPartitionFields = 16;

std::string OneOf(const Json& value, const std::vector<std::string>& choices) {
  auto text = value.As<std::string>();
  if (std::ranges::count(choices, text) == 0) value.Reject("must be one of " + Join(choices, ", "));
  return text;
}

TableSettings::Partition ReadPartition(const Json& json) {
  json.AllowOnly({"FieldName", "FunctionSpec", "ConversionSpec"});
  TableSettings::Partition partition{json.Get<std::string>("FieldName"), "identity"};
  if (const auto function = json.Find("FunctionSpec")) {
    partition.function = OneOf(*function, {"identity", "year", "month", "day", "hour"});
  }
  if (const auto conversion = json.Find("ConversionSpec")) {
    partition.conversion = OneOf(*conversion, {"epoch_sec", "epoch_milli", "iso"});
    if (partition.function == "identity") conversion->Reject("goes only with year, month, day or hour");
  }
  return partition;
}

}  // namespace

TableSettings TableSettings::Read(const Json& config) {
  config.AllowOnly({"UnnestSpec", "PartitionSpec", "TargetTableName", "IntegrationArn"});
  TableSettings settings;
  if (const auto unnest = config.Find("UnnestSpec")) {
    // AWS's guide has the spellings with an underscore.
    settings.unnest = OneOf(*unnest, {"FULL", "TOPLEVEL", "NOUNNEST", "TOP_LEVEL", "NO_UNNEST"});
    std::erase(*settings.unnest, '_');
  }
  for (const Json& item : config.ItemsOf("PartitionSpec")) {
    Partition partition = ReadPartition(item);
    const auto same = [&](const Partition& other) { return EqualsIgnoringCase(other.field, partition.field); };
    if (std::ranges::any_of(settings.partitions, same)) item.Reject("names a field again");
    if (settings.partitions.size() == kMaxPartitionFields)
      item.Reject(fmt::format("is past the limit of {}", kMaxPartitionFields));
    settings.partitions.push_back(std::move(partition));
  }
  settings.target_name = config.Optional<std::string>("TargetTableName");
  return settings;
}

void TableSettings::Write(JsonWriter& out) const {
  out.Member("UnnestSpec", unnest).Member("TargetTableName", target_name);
  if (partitions.empty()) return;
  out.BeginArray("PartitionSpec");
  for (const auto& [field, function, conversion] : partitions) {
    out.BeginObject().Member("FieldName", field).Member("FunctionSpec", function);
    out.Member("ConversionSpec", conversion).EndObject();
  }
  out.EndArray();
}

}  // namespace firn::ingest
