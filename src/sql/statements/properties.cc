#include "sql/statements/properties.h"

#include <array>

#include "catalog/default_catalog.h"
#include "iceberg/data/write/settings.h"
#include "iceberg/model/properties.h"
#include "maintenance/compaction/plan.h"

namespace firn::sql::statements {
namespace {

namespace property = iceberg::property;

struct Mapping {
  std::string_view athena;
  std::string_view iceberg;
  int64_t factor = 0;  // From Athena's number, which must be positive, to Iceberg's. 0 for a word.
};

// Of two for one Iceberg name, the first is shown.
constexpr auto kMappings = std::to_array<Mapping>({
    {"format", iceberg::kWriteFormatProperty},
    {"format_version", property::kFormatVersion, 1},
    {"format-version", property::kFormatVersion, 1},
    {"write_compression", property::kParquetCodec},
    {"parquet_compression", property::kParquetCodec},
    {"compression_level", "write.parquet.compression-level", 1},
    {"write_target_data_file_size_bytes", kTargetSizeProperty, 1},
    {"optimize_rewrite_min_data_file_size_bytes", maintenance::kSmallFileBytesProperty, 1},
    {"optimize_rewrite_data_file_threshold", maintenance::kSmallFilesProperty, 1},
    {"optimize_rewrite_delete_file_threshold", maintenance::kDeleteFilesProperty, 1},
    {"vacuum_min_snapshots_to_keep", "history.expire.min-snapshots-to-keep", 1},
    {"vacuum_max_snapshot_age_seconds", kSnapshotAgeProperty, 1000},
    {"vacuum_max_metadata_files_to_keep", property::kPreviousVersionsMax, 1},
});

const Mapping* MappingOf(const Identifier& key) {
  const auto* found = std::ranges::find(kMappings, AsciiLower(key.text), &Mapping::athena);
  return found == kMappings.end() ? nullptr : found;
}

std::string Convert(const Mapping& mapping, const Property& given) {
  const std::string text = LiteralText(given);
  if (mapping.factor == 0) return EqualsIgnoringCase(text, "none") ? "uncompressed" : AsciiLower(text);
  const int64_t number = ParseInteger(text).value_or(0);
  if (number < 1 || number > INT64_MAX / mapping.factor) {
    Refuse("INVALID_TABLE_PROPERTY", given.key.at, "{} must be a whole number above 0, not '{}'", mapping.athena,
           Excerpt(text));
  }
  return std::to_string(number * mapping.factor);
}

// Whether the property has the second of its two values.
bool Chooses(const StringMap& properties, const std::string& name, std::string_view usual, std::string_view other) {
  const std::string value = AsciiLower(property::Text(properties, name, usual));
  if (value == usual || value == other) return value == other;
  Fail(Code::kInvalid, "the property {} must be {} or {}, not \"{}\"", name, usual, other, Excerpt(value));
}

}  // namespace

std::string LiteralText(const Property& given) {
  using enum Expr::Kind;
  const Expr::Kind kind = given.value.kind;
  if (kind == kString || kind == kInteger || kind == kBoolean) return given.value.text;
  Refuse("INVALID_TABLE_PROPERTY", given.value.at, "{} must be a string, a whole number or a boolean",
         Excerpt(given.key.text));
}

std::string ToIcebergName(const Identifier& key) {
  if (const Mapping* mapping = MappingOf(key)) return std::string(mapping->iceberg);
  if (EqualsIgnoringCase(key.text, "write_data_path")) return std::string(property::kDataPath);
  if (key.text == catalog::kCommentProperty || key.text.find('.') != std::string::npos) return key.text;
  Refuse("INVALID_TABLE_PROPERTY", key.at, "Unsupported table property: {}", Excerpt(key.text));
}

StringMap ToIcebergProperties(const std::vector<Property>& properties) {
  StringMap converted;
  for (const Property& given : properties) {
    if (EqualsIgnoringCase(given.key.text, "table_type")) {
      if (EqualsIgnoringCase(LiteralText(given), "iceberg")) continue;
      Refuse("NOT_SUPPORTED", given.key.at, "table_type must be ICEBERG, not '{}'", Excerpt(LiteralText(given)));
    }
    const Mapping* mapping = MappingOf(given.key);
    std::string name = ToIcebergName(given.key);
    if (converted.emplace(std::move(name), mapping != nullptr ? Convert(*mapping, given) : LiteralText(given)).second)
      continue;
    Refuse("DUPLICATE_PROPERTY", given.key.at, "Duplicate property: {}", Excerpt(given.key.text));
  }
  const std::string_view format = property::Text(converted, iceberg::kWriteFormatProperty, "parquet");
  if (!EqualsIgnoringCase(format, "parquet")) {
    Refuse("NOT_SUPPORTED", properties[0].key.at, "format must be PARQUET, not '{}'", Excerpt(format));
  }
  return converted;
}

void CheckWritable(const iceberg::TableMetadata& table, Position at) {
  try {
    iceberg::ReadParquetSettings(table.properties, table.CurrentSchema().fields);
    ReadMetricsModes(table, table.CurrentSchema().fields);
    for (const char* operation : {"delete", "update", "merge"}) ChangeModeOf(table, operation);
    Chooses(table.properties, "write.delete.granularity", "file", "partition");
    for (const Mapping& mapping : kMappings) {
      if (mapping.factor > 0) property::Integer(table.properties, mapping.iceberg, 0);
    }
  } catch (const Error& error) {
    RefuseWith("INVALID_TABLE_PROPERTY", at, error.what());
  }
}

StringMap ShownProperties(const iceberg::TableMetadata& table) {
  StringMap rest = table.properties;
  rest.emplace(iceberg::kWriteFormatProperty, "parquet");
  rest.emplace(property::kFormatVersion, std::to_string(table.format_version));
  StringMap shown = {{"table_type", "ICEBERG"}};
  for (const Mapping& mapping : kMappings) {
    const auto found = rest.find(mapping.iceberg);
    if (found == rest.end()) continue;
    const int64_t number = ParseInteger(found->second).value_or(0);
    if (mapping.factor > 0 && (number < 1 || number % mapping.factor != 0)) continue;
    shown.emplace(mapping.athena, mapping.factor > 0 ? std::to_string(number / mapping.factor) : found->second);
    rest.erase(found);
  }
  shown.merge(rest);
  return shown;
}

ChangeMode ChangeModeOf(const iceberg::TableMetadata& table, std::string_view operation) {
  const std::string prefix = fmt::format("write.{}.", operation);
  const bool asks_for_copies = Chooses(table.properties, prefix + "mode", "merge-on-read", "copy-on-write");
  return {.copy_on_write = asks_for_copies || table.format_version == 1,
          .serializable = !Chooses(table.properties, prefix + "isolation-level", "serializable", "snapshot")};
}

}  // namespace firn::sql::statements
