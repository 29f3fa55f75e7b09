#include "iceberg/codec/table_json.h"

#include "iceberg/codec/json_parts.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"
#include "iceberg/codec/snapshot_json.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

SnapshotLogEntry ReadSnapshotLogEntry(const Json& json) {
  return {json.Get<int64_t>("timestamp-ms"), json.Get<SnapshotId>("snapshot-id"),
          ReadExtras(json, {"timestamp-ms", "snapshot-id"})};
}

void WriteSnapshotLogEntry(JsonWriter& out, const SnapshotLogEntry& entry) {
  out.BeginObject().Member("timestamp-ms", entry.timestamp_ms).Member("snapshot-id", entry.snapshot_id);
  EndObjectWith(out, entry.extras);
}

MetadataLogEntry ReadMetadataLogEntry(const Json& json) {
  return {json.Get<int64_t>("timestamp-ms"), json.Get<std::string>("metadata-file"),
          ReadExtras(json, {"timestamp-ms", "metadata-file"})};
}

void WriteMetadataLogEntry(JsonWriter& out, const MetadataLogEntry& entry) {
  out.BeginObject().Member("timestamp-ms", entry.timestamp_ms).Member("metadata-file", entry.metadata_file);
  EndObjectWith(out, entry.extras);
}

void ReadSchemas(const Json& json, TableMetadata& table) {
  if (table.format_version == 1 && !json.Find("schemas")) {
    table.schemas.Append(ReadSchema(json.At("schema")));
    table.current_schema_id = table.schemas.back().id;
  } else {
    table.schemas = ReadList(json, "schemas", ReadSchema);
    table.current_schema_id = json.Get<SchemaId>("current-schema-id");
  }
  table.CurrentSchema();
  table.last_column_id = json.Get<FieldId>("last-column-id");
  for (const Schema& schema : table.schemas)
    table.last_column_id = std::max(table.last_column_id, schema.HighestFieldId());
}

// Specs are not checked against the schema: an old one may use a column that is gone.
void ReadSpecs(const Json& json, TableMetadata& table) {
  std::vector<PartitionSpec> specs;
  if (table.format_version == 1 && !json.Find("partition-specs")) {
    specs.push_back({.fields = ReadPartitionFields(json.At("partition-spec"))});
    table.default_spec_id = specs.back().id;
  } else {
    for (const Json& spec : json.At("partition-specs").Items()) specs.push_back(ReadSpec(spec));
    table.default_spec_id = json.Get<SpecId>("default-spec-id");
  }
  table.last_partition_id = json.GetOr("last-partition-id", table.last_partition_id);
  for (PartitionSpec& spec : specs) {
    FieldId by_position = kFirstPartitionFieldId;
    for (PartitionField& field : spec.fields) {
      if (field.id == kUnassignedFieldId) field.id = by_position;
      table.last_partition_id = std::max(table.last_partition_id, field.id);
      ++by_position.value;
    }
    table.specs.Append(std::move(spec));
  }
  table.DefaultSpec();
}

void ReadSortOrders(const Json& json, TableMetadata& table) {
  table.sort_orders = ReadList(json, "sort-orders", ReadSortOrder);
  table.default_sort_order_id = json.GetOr("default-sort-order-id", kUnsortedOrderId);
  if (table.default_sort_order_id == kUnsortedOrderId && table.FindSortOrder(kUnsortedOrderId) == nullptr) {
    table.sort_orders.Append({.id = kUnsortedOrderId});
  }
  table.DefaultSortOrder();
}

void ReadSnapshots(const Json& json, TableMetadata& table) {
  table.snapshots = ReadList(json, "snapshots", ReadSnapshot);
  for (const Snapshot& snapshot : table.snapshots) {
    table.last_sequence_number = std::max(table.last_sequence_number, snapshot.sequence_number.value_or(0));
  }
  if (const std::optional<Json> refs = json.Find("refs")) {
    for (const auto& [name, ref] : refs->Members()) table.refs.emplace(name, ReadRef(ref));
  }
  if (const auto current = ReadOptionalSnapshotId(json, "current-snapshot-id")) {
    const SnapshotRef& main = table.refs.emplace(kMainBranch, SnapshotRef{*current}).first->second;
    if (main.snapshot_id != *current) json.At("current-snapshot-id").Reject("is not the snapshot of the main branch");
  }
  for (const auto& [name, ref] : table.refs) {
    if (table.FindSnapshot(ref.snapshot_id) != nullptr) continue;
    Fail(Code::kInvalid, "{} points to snapshot {}, which the table lacks", Excerpt(name), ref.snapshot_id);
  }
}

void WriteRefs(JsonWriter& out, const TableMetadata& table) {
  out.Key("current-snapshot-id");
  if (const SnapshotRef* main = table.FindRef(kMainBranch)) {
    out.Value(main->snapshot_id);
  } else if (table.format_version < 3) {
    out.Value(-1);  // What older readers expect.
  } else {
    out.Null();
  }
  out.BeginObject("refs");
  for (const auto& [name, ref] : table.refs) {
    WriteRefMembers(out.BeginObject(name), ref);
    EndObjectWith(out, ref.extras);
  }
  out.EndObject();
}

}  // namespace

TableMetadata ReadTableMetadata(const Json& json) {
  TableMetadata table{.format_version = json.Get<int32_t>("format-version")};
  if (table.format_version < 1 || table.format_version > kMaxFormatVersion) {
    Fail(Code::kInvalid, "format version {} is not supported; Firn has 1 to {}", table.format_version,
         kMaxFormatVersion);
  }
  table.uuid = table.format_version == 1 ? json.GetOr<std::string>("table-uuid") : json.Get<std::string>("table-uuid");
  table.location = json.Get<std::string>("location");
  table.last_sequence_number = json.GetOr<int64_t>("last-sequence-number");
  table.last_updated_ms = json.Get<int64_t>("last-updated-ms");
  if (table.format_version >= 3) table.next_row_id = json.Get<int64_t>("next-row-id");
  table.properties = json.GetOr<StringMap>("properties");
  ReadSchemas(json, table);
  ReadSpecs(json, table);
  ReadSortOrders(json, table);
  ReadSnapshots(json, table);
  table.snapshot_log = ReadList(json, "snapshot-log", ReadSnapshotLogEntry);
  table.metadata_log = ReadList(json, "metadata-log", ReadMetadataLogEntry);
  table.statistics = ReadList(json, "statistics", ReadStatisticsFile);
  table.partition_statistics = ReadList(json, "partition-statistics", ReadPartitionStatisticsFile);
  table.encryption_keys = ReadList(json, "encryption-keys", ReadEncryptionKey);
  table.extras = ReadExtras(json, {"format-version",
                                   "table-uuid",
                                   "location",
                                   "last-sequence-number",
                                   "last-updated-ms",
                                   "next-row-id",
                                   "properties",
                                   "last-column-id",
                                   "schema",
                                   "schemas",
                                   "current-schema-id",
                                   "partition-spec",
                                   "partition-specs",
                                   "default-spec-id",
                                   "last-partition-id",
                                   "sort-orders",
                                   "default-sort-order-id",
                                   "snapshots",
                                   "refs",
                                   "current-snapshot-id",
                                   "snapshot-log",
                                   "metadata-log",
                                   "statistics",
                                   "partition-statistics",
                                   "encryption-keys"});
  return table;
}

Rope PrintTableMetadata(const TableMetadata& table) {
  JsonWriter out;
  out.BeginObject().Member("format-version", table.format_version);
  if (!table.uuid.empty()) out.Member("table-uuid", table.uuid);
  out.Member("location", table.location).Member("last-updated-ms", table.last_updated_ms);
  if (table.format_version == 1) {
    WriteSchema(out.Key("schema"), table.CurrentSchema());
    WritePartitionFields(out.Key("partition-spec"), table.DefaultSpec().fields);
  } else {
    out.Member("last-sequence-number", table.last_sequence_number);
  }
  if (table.format_version >= 3) out.Member("next-row-id", table.next_row_id);
  out.Member("last-column-id", table.last_column_id).Member("current-schema-id", table.current_schema_id);
  out.Member("last-partition-id", table.last_partition_id).Member("default-spec-id", table.default_spec_id);
  out.Member("default-sort-order-id", table.default_sort_order_id).Member("properties", table.properties);
  WriteRefs(out, table);
  WriteList(out, "schemas", table.schemas, WriteSchema);
  WriteList(out, "partition-specs", table.specs, WriteSpec);
  WriteList(out, "sort-orders", table.sort_orders, WriteSortOrder);
  WriteList(out, "snapshots", table.snapshots, WriteSnapshot);
  WriteList(out, "snapshot-log", table.snapshot_log, WriteSnapshotLogEntry);
  WriteList(out, "metadata-log", table.metadata_log, WriteMetadataLogEntry);
  WriteList(out, "statistics", table.statistics, WriteStatisticsFile);
  WriteList(out, "partition-statistics", table.partition_statistics, WriteStatisticsFile);
  if (!table.encryption_keys.empty()) WriteList(out, "encryption-keys", table.encryption_keys, WriteEncryptionKey);
  EndObjectWith(out, table.extras);
  return out.TakeRope();
}

}  // namespace firn::iceberg
