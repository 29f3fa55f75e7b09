#include "iceberg/codec/avro/container_writer.h"
#include "iceberg/codec/entry_encoder.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/manifest_fields.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/schema_json.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

// The values of one partition field. The bounds are whole values, so none needs rounding.
class ValueRange {
 public:
  void Add(const Value& value) {
    if (IsNull(value)) {
      has_null_ = true;
    } else if (IsNan(value)) {
      has_nan_ = true;
    } else {
      if (IsNull(lowest_) || std::is_lt(Compare(value, lowest_))) lowest_ = value;
      if (std::is_gt(Compare(value, highest_))) highest_ = value;
    }
  }

  PartitionSummary Summary(const Type& type) const {
    if (IsNull(lowest_)) return {has_null_, has_nan_};
    return {has_null_, has_nan_, ToBytes(lowest_, type), ToBytes(highest_, type)};
  }

 private:
  bool has_null_ = false;
  bool has_nan_ = false;
  Value lowest_;
  Value highest_;
};

// Readers bind the header's spec to the header's schema, so that must have columns which were since dropped.
const Schema& SchemaFor(const TableMetadata& table, const PartitionSpec& spec) {
  const auto has_sources = [&spec](const Schema& schema) {
    return std::ranges::all_of(spec.fields, [&schema](const PartitionField& field) {
      return field.transform.kind == TransformKind::kVoid || schema.Find(field.source_id) != nullptr;
    });
  };
  if (has_sources(table.CurrentSchema())) return table.CurrentSchema();
  const Schema* older = table.schemas.FindLast(has_sources);
  return older != nullptr ? *older : table.CurrentSchema();
}

StringMap Header(const TableMetadata& table, const PartitionSpec& spec, bool holds_deletes) {
  const Schema& schema = SchemaFor(table, spec);
  JsonWriter schema_json;
  WriteSchema(schema_json, schema);
  JsonWriter spec_json;
  WritePartitionFields(spec_json, spec.fields);
  StringMap header = {{"schema", schema_json.TakeText()},
                      {"schema-id", std::to_string(schema.id.value)},
                      {"partition-spec", spec_json.TakeText()},
                      {std::string(kSpecIdKey), std::to_string(spec.id.value)},
                      {"format-version", std::to_string(table.format_version)}};
  if (table.format_version >= 2) header["content"] = holds_deletes ? "deletes" : "data";
  return header;
}

}  // namespace

struct ManifestWriter::State {
  State(FileIo& io, const TableMetadata& table, const PartitionSpec& spec, ManifestFile empty)
      : manifest(std::move(empty)),
        encoder(table.format_version, PartitionFields(table, spec)),
        container(io.Create(manifest.path), encoder.AvroSchema(), Header(table, spec, manifest.holds_deletes),
                  avro::Compression::Of(table.properties)),
        ranges(spec.fields.size()) {}

  ManifestFile manifest;
  EntryEncoder encoder;
  avro::ContainerWriter container;
  std::vector<ValueRange> ranges;
  avro::Encoder row;
};

ManifestWriter::ManifestWriter(FileIo& io, const std::string& location, const TableMetadata& table, SpecId spec,
                               bool holds_deletes, SnapshotId snapshot) {
  const PartitionSpec* found = table.FindSpec(spec);
  if (found == nullptr) Fail(Code::kInvalid, "the table has no partition spec {}", spec);
  if (holds_deletes && table.format_version < 2) Fail(Code::kInvalid, "delete files need format version 2");
  state_ = std::make_unique<State>(io, table, *found,
                                   ManifestFile{.path = location,
                                                .spec_id = spec,
                                                .holds_deletes = holds_deletes,
                                                .added_snapshot_id = snapshot,
                                                .added = {0, 0},
                                                .existing = {0, 0},
                                                .deleted = {0, 0}});
}

ManifestWriter::~ManifestWriter() = default;

void ManifestWriter::Add(const ManifestEntry& entry) {
  ManifestFile& manifest = state_->manifest;
  if (entry.file.spec_id != manifest.spec_id || (entry.file.content != Content::kData) != manifest.holds_deletes) {
    Fail(Code::kInvalid, "{} does not belong in a manifest of {} files for spec {}", entry.file.path,
         manifest.holds_deletes ? "delete" : "data", manifest.spec_id);
  }
  state_->row.Clear();
  state_->encoder.Write(state_->row, entry);
  state_->container.Add(state_->row.bytes());

  CountEntry(entry, manifest);
  for (size_t i = 0; i < state_->ranges.size(); ++i) state_->ranges[i].Add(entry.file.partition[i]);
  if (entry.IsLive() && entry.data_sequence &&
      (manifest.min_sequence == kUnassignedSequence || *entry.data_sequence < manifest.min_sequence)) {
    manifest.min_sequence = *entry.data_sequence;
  }
}

int64_t ManifestWriter::size_bytes() const { return state_->container.size_bytes(); }

ManifestFile ManifestWriter::Finish() {
  state_->container.Close();
  ManifestFile manifest = state_->manifest;
  manifest.length_bytes = size_bytes();
  for (size_t i = 0; i < state_->ranges.size(); ++i) {
    manifest.partitions.push_back(state_->ranges[i].Summary(state_->encoder.partition_fields()[i].type));
  }
  return manifest;
}

}  // namespace firn::iceberg
