#include "fuzz/targets.h"

#include <arrow/record_batch.h>

#include <algorithm>

#include "iceberg/codec/deletion_vector.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "iceberg/codec/metadata_file.h"
#include "iceberg/codec/puffin_file.h"
#include "iceberg/codec/table_json.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/avro_batches.h"
#include "iceberg/model/properties.h"
#include "support/memory_files.h"

namespace firn::fuzz {
namespace {

using namespace iceberg;

constexpr const char* kLocation = "fuzzed-file";

struct OneFile {
  explicit OneFile(std::string_view bytes) { io.contents[kLocation] = bytes; }
  testing::MemoryFiles io;
};

bool Accepts(std::initializer_list<Code> refusals, std::string_view naming, const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    const bool promised = std::ranges::count(refusals, error.code()) > 0;
    if (!promised || !std::string_view(error.what()).starts_with(naming)) throw;
    return false;
  }
}

}  // namespace

bool AvroData(std::string_view bytes) {
  return Accepts({Code::kCorrupt}, "", [&] {
    const AvroBatches file = OpenAvroBatches(std::make_shared<MemoryBytes>(std::string(bytes)));
    while (const Batch batch = file.batches->Next()) Must(batch->ValidateFull());
  });
}

bool Manifest(std::string_view bytes) {
  static const iceberg::TableMetadata table = TableOfEveryType(3);
  OneFile file(bytes);
  const auto read_as = [&](int32_t spec, bool deletes, const std::optional<std::vector<FieldId>>& metrics_of) {
    const ManifestFile manifest{
        .path = kLocation, .spec_id = SpecId(spec), .holds_deletes = deletes, .sequence = 1, .first_row_id = 0};
    const auto check = [](const ManifestEntry& entry) {
      FIRN_CHECK(std::ranges::is_sorted(entry.file.metrics, {}, &ColumnMetrics::id));
    };
    return Accepts({Code::kCorrupt}, kLocation, [&] { ReadManifest(file.io, table, manifest, check, metrics_of); });
  };
  const bool as_partitioned_data = read_as(1, false, std::nullopt);
  const bool as_data = read_as(0, false, std::vector<FieldId>());
  return read_as(0, true, std::vector{FieldId(1)}) || as_data || as_partitioned_data;
}

bool ManifestList(std::string_view bytes) {
  OneFile file(bytes);
  return Accepts({Code::kCorrupt}, kLocation, [&] { ReadManifestList(file.io, {.manifest_list = kLocation}); });
}

bool Puffin(std::string_view bytes) {
  OneFile file(bytes);
  return Accepts({Code::kCorrupt, Code::kNotImplemented}, "", [&] {
    for (const PuffinBlob& blob : ReadPuffinFooter(*file.io.Open(kLocation))) {
      const int64_t cardinality = ParseInteger(property::Text(blob.properties, "cardinality")).value_or(0);
      ReadDeletionVector(file.io, {.path = kLocation,
                                   .record_count = cardinality,
                                   .content_offset = blob.offset,
                                   .content_size_bytes = blob.length_bytes});
    }
  });
}

bool Bitmap(std::string_view bytes) {
  PositionSet positions;
  if (!Accepts({Code::kCorrupt}, "", [&] { positions = PositionSet::FromPortable(bytes); })) return false;
  PositionSet again = PositionSet::FromPortable(positions.ToPortable());
  again.AddAll(positions);
  FIRN_CHECK(again.size() == positions.size() && again.Between(0, 1 << 17) == positions.Between(0, 1 << 17));
  return true;
}

bool TableMetadata(std::string_view bytes) {
  iceberg::TableMetadata table;
  const bool accepted = Accepts({Code::kMalformed, Code::kInvalid, Code::kTooLarge}, "", [&] {
    const JsonDocument document = ParseMetadataFile(MemoryBytes(std::string(bytes)));
    table = ReadTableMetadata(document.root());
  });
  if (!accepted) return false;
  const JsonDocument printed(PrintTableMetadata(table).Flatten());
  FIRN_CHECK(ReadTableMetadata(printed.root()).snapshots.size() == table.snapshots.size());
  return true;
}

iceberg::TableMetadata TableOfEveryType(int format_version) {
  Schema schema;
  PartitionSpec spec{.id = SpecId(1)};
  for (const char* name : {"boolean", "int", "long", "float", "double", "decimal(2,1)", "decimal(9,2)", "decimal(38,0)",
                           "date", "time", "timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns", "string",
                           "uuid", "fixed[16]", "fixed[3]", "binary"}) {
    const FieldId id(static_cast<int32_t>(schema.fields.size()) + 1);
    schema.fields.push_back({id, name, Type::Parse(name)});
    spec.fields.push_back({FieldId(999 + id.value), id, name, Transform::Parse("identity")});
  }
  iceberg::TableMetadata table{.format_version = format_version,
                               .uuid = "9c12d441-03fe-4693-9a96-a0705ddf69c1",
                               .location = "s3://bucket/table",
                               .last_column_id = schema.HighestFieldId(),
                               .last_partition_id = spec.fields.back().id,
                               .current_schema_id = schema.id,
                               .default_spec_id = spec.id,
                               .default_sort_order_id = SortOrderId(0)};
  table.schemas.Append(schema);
  table.specs.Append(PartitionSpec());
  table.specs.Append(spec);
  table.sort_orders.Append(SortOrder());
  return table;
}

}  // namespace firn::fuzz
