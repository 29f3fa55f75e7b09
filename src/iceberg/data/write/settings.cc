#include "iceberg/data/write/settings.h"

#include <arrow/util/compression.h>
#include <parquet/properties.h>

#include <algorithm>

#include "iceberg/data/arrow_result.h"
#include "iceberg/model/bounded_property.h"
#include "iceberg/model/value_text.h"

namespace firn::iceberg {
namespace {

// To find one row, DuckDB decodes its whole row group.
constexpr int64_t kRowGroupRows = 1 << 18;

constexpr std::string_view kCompressionLevel = "write.parquet.compression-level";
constexpr std::string_view kDefaultMetrics = "write.metadata.metrics.default";
constexpr std::string_view kColumnMetricsPrefix = "write.metadata.metrics.column.";
constexpr std::string_view kMaxInferredMetrics = "write.metadata.metrics.max-inferred-column-defaults";
constexpr std::string_view kEncryptionKey = "encryption.key-id";
constexpr MetricsMode kUsualMetrics{16};

arrow::Compression::type ReadCodec(const StringMap& properties) {
  using enum arrow::Compression::type;
  const std::string name = AsciiLower(property::Text(properties, property::kParquetCodec, "zstd"));
  if (name == "zstd") return ZSTD;
  if (name == "snappy") return SNAPPY;
  if (name == "gzip") return GZIP;
  if (name == "brotli") return BROTLI;
  if (name == "lz4" || name == "lz4_raw") return LZ4;
  if (name == "uncompressed" || name == "none") return UNCOMPRESSED;
  Fail(Code::kInvalid, "the property {} must be zstd, snappy, gzip, brotli, lz4 or uncompressed, not \"{}\"",
       property::kParquetCodec, Excerpt(name));
}

int ReadLevel(const StringMap& properties, arrow::Compression::type codec) {
  using arrow::util::Codec;
  const int64_t level = property::Integer(properties, kCompressionLevel, 0);
  const int lowest = Must(Codec::MinimumCompressionLevel(codec));
  const int highest = Must(Codec::MaximumCompressionLevel(codec));
  if (level < lowest || level > highest) {
    Fail(Code::kInvalid, "the property {} must be from {} to {} for {}, not {}", kCompressionLevel, lowest, highest,
         Codec::GetCodecAsString(codec), level);
  }
  return static_cast<int>(level);
}

std::optional<MetricsMode> ReadMode(const StringMap& properties, std::string_view name,
                                    std::optional<MetricsMode> fallback) {
  if (!properties.contains(name)) return fallback;
  const std::string text = AsciiLower(Trim(property::Text(properties, name)));
  if (text == "none") return std::nullopt;
  if (text == "counts") return MetricsMode{0};
  if (text == "full") return MetricsMode{};
  if (std::string_view rest = text; ConsumePrefix(rest, "truncate(") && rest.ends_with(')')) {
    const size_t length = ParseInteger<size_t>(rest.substr(0, rest.size() - 1)).value_or(0);
    if (length > 0) return MetricsMode{length};
  }
  Fail(Code::kInvalid, "the property {} must be none, counts, truncate(N) or full, not \"{}\"", name, Excerpt(text));
}

struct NamedLeaf {
  const Field* field;
  std::string name;  // Such as "stops.element.city".
  std::string parquet_path;
};

void ListLeaves(const std::vector<Field>& fields, const std::string& prefix, const std::string& parquet_prefix,
                std::vector<NamedLeaf>& leaves) {
  for (const Field& field : fields) {
    std::string path = parquet_prefix + field.name;
    if (field.type.kind == TypeKind::kList) path += ".list";
    if (field.type.kind == TypeKind::kMap) path += ".key_value";
    if (field.type.IsNested()) {
      ListLeaves(field.type.fields, prefix + field.name + ".", path + ".", leaves);
    } else {
      leaves.push_back({&field, prefix + field.name, path});
    }
  }
}

std::vector<NamedLeaf> LeavesOf(const std::vector<Field>& columns) {
  std::vector<NamedLeaf> leaves;
  ListLeaves(columns, "", "", leaves);
  return leaves;
}

double ReadProbability(const StringMap& properties, const std::string& name) {
  const std::string_view text = property::Text(properties, name, "0.01");
  const std::optional<Value> value = ParseValue(text, {TypeKind::kDouble});
  const double probability = value ? std::get<double>(*value) : 0;
  if (probability > 0 && probability < 1) return probability;
  Fail(Code::kInvalid, "the property {} must be between 0 and 1, not \"{}\"", name, Excerpt(text));
}

}  // namespace

ParquetSettings ReadParquetSettings(const StringMap& properties, const std::vector<Field>& columns,
                                    const std::set<FieldId>& without_dictionary) {
  // A page's size is a 32-bit number in its header.
  const auto page_bytes = [&](std::string_view name, int64_t fallback) {
    return std::min<int64_t>(property::AtLeast(1, properties, name, fallback), 1 << 30);
  };
  const arrow::Compression::type codec = ReadCodec(properties);
  parquet::WriterProperties::Builder encoding;
  encoding.compression(codec)
      ->data_pagesize(page_bytes("write.parquet.page-size-bytes", 1 << 20))
      ->dictionary_pagesize_limit(page_bytes("write.parquet.dict-size-bytes", 1 << 20))
      ->max_rows_per_page(property::AtLeast(1, properties, "write.parquet.page-row-limit", 20'000))
      ->max_row_group_length(property::AtLeast(1, properties, "write.parquet.row-group-limit", kRowGroupRows));
  if (properties.contains(kCompressionLevel) && arrow::util::Codec::SupportsCompressionLevel(codec)) {
    encoding.compression_level(ReadLevel(properties, codec));
  }
  for (const NamedLeaf& leaf : LeavesOf(columns)) {
    if (without_dictionary.contains(leaf.field->id)) encoding.disable_dictionary(leaf.parquet_path);
    const bool wanted = property::Flag(properties, "write.parquet.bloom-filter-enabled.column." + leaf.name, false);
    // Parquet defines none for booleans.
    if (!wanted || leaf.field->type.kind == TypeKind::kBoolean) continue;
    encoding.enable_bloom_filter(
        leaf.parquet_path, {.fpp = ReadProbability(properties, "write.parquet.bloom-filter-fpp.column." + leaf.name)});
  }
  return {.encoding = encoding.build(),
          .target_file_bytes = property::AtLeast(1, properties, "write.target-file-size-bytes", 512 << 20),
          .row_group_bytes = property::AtLeast(1, properties, "write.parquet.row-group-size-bytes", 128 << 20)};
}

void CheckWritesPlainParquet(const StringMap& properties, std::string_view format_property) {
  const std::string_view format = property::Text(properties, format_property, "parquet");
  if (!EqualsIgnoringCase(format, "parquet")) {
    Fail(Code::kInvalid, "the property {} is \"{}\", but Firn writes only parquet", format_property, Excerpt(format));
  }
  if (properties.contains(kEncryptionKey)) {
    Fail(Code::kInvalid, "the property {} is set, but Firn does not encrypt files", kEncryptionKey);
  }
}

MetricsModes ReadMetricsModes(const TableMetadata& table, const std::vector<Field>& columns) {
  const StringMap& properties = table.properties;
  const std::optional<MetricsMode> usual = ReadMode(properties, kDefaultMetrics, kUsualMetrics);
  // Without a default of its own, a wide table has metrics for its first columns only, to keep manifests small.
  int64_t remaining =
      properties.contains(kDefaultMetrics) ? INT64_MAX : property::Integer(properties, kMaxInferredMetrics, 100);
  const auto is_sorted_by = [&](FieldId id) {
    return std::ranges::count(table.DefaultSortOrder().fields, id, &SortField::source_id) > 0;
  };

  MetricsModes modes;
  for (const NamedLeaf& leaf : LeavesOf(columns)) {
    std::optional<MetricsMode> mode;
    if (remaining > 0) {
      mode = usual;
      --remaining;
    }
    if (is_sorted_by(leaf.field->id) && (!mode || mode->bound_length == 0)) mode = kUsualMetrics;
    mode = ReadMode(properties, std::string(kColumnMetricsPrefix) + leaf.name, mode);
    if (mode) modes[leaf.field->id] = *mode;
  }
  return modes;
}

}  // namespace firn::iceberg
