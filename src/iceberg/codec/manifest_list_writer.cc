#include "iceberg/codec/avro/container_writer.h"
#include "iceberg/codec/avro/schema_text.h"
#include "iceberg/codec/manifest_fields.h"
#include "iceberg/codec/manifest_file.h"
#include "iceberg/codec/manifest_list_file.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using namespace avro;
using namespace list_field;

std::string ListSchema(int version) {
  const std::string summary = RecordType("r508", {RequiredField(kContainsNull, "contains_null", kBooleanType),
                                                  OptionalField(kContainsNan, "contains_nan", kBooleanType),
                                                  OptionalField(kLowerBound, "lower_bound", kBytesType),
                                                  OptionalField(kUpperBound, "upper_bound", kBytesType)});
  const auto count_field = version == 1 ? OptionalField : RequiredField;
  std::vector<std::string> fields = {RequiredField(kPath, "manifest_path", kStringType),
                                     RequiredField(kLength, "manifest_length", kLongType),
                                     RequiredField(kSpecId, "partition_spec_id", kIntType)};
  if (version >= 2) {
    fields.push_back(RequiredField(kContent, "content", kIntType));
    fields.push_back(RequiredField(kSequence, "sequence_number", kLongType));
    fields.push_back(RequiredField(kMinSequence, "min_sequence_number", kLongType));
  }
  fields.push_back(RequiredField(kAddedSnapshotId, "added_snapshot_id", kLongType));
  fields.push_back(count_field(kAddedFiles, "added_files_count", kIntType));
  fields.push_back(count_field(kExistingFiles, "existing_files_count", kIntType));
  fields.push_back(count_field(kDeletedFiles, "deleted_files_count", kIntType));
  fields.push_back(count_field(kAddedRows, "added_rows_count", kLongType));
  fields.push_back(count_field(kExistingRows, "existing_rows_count", kLongType));
  fields.push_back(count_field(kDeletedRows, "deleted_rows_count", kLongType));
  fields.push_back(OptionalField(kPartitions, "partitions", ListType(kPartitionSummary, summary)));
  fields.push_back(OptionalField(kKeyMetadata, "key_metadata", kBytesType));
  if (version >= 3) fields.push_back(OptionalField(kFirstRowId, "first_row_id", kLongType));
  return RecordType("manifest_file", fields);
}

StringMap Header(int version, const Snapshot& snapshot, size_t manifest_count) {
  StringMap header = {{"snapshot-id", std::to_string(snapshot.id.value)},
                      {"parent-snapshot-id", snapshot.parent_id ? std::to_string(snapshot.parent_id->value) : "null"},
                      {"format-version", std::to_string(version)},
                      {std::string(kManifestCountKey), std::to_string(manifest_count)}};
  if (version >= 2) header["sequence-number"] = std::to_string(snapshot.sequence_number.value_or(0));
  if (version >= 3 && snapshot.first_row_id) header["first-row-id"] = std::to_string(*snapshot.first_row_id);
  return header;
}

// Readers take null for unknown, and index into an array by the spec's fields.
void WriteSummaries(Encoder& out, const std::vector<PartitionSummary>& summaries, const PartitionSpec* spec) {
  if (!out.Present(!summaries.empty() || (spec != nullptr && spec->fields.empty()))) return;
  out.Array(summaries.size(), [&] {
    for (const PartitionSummary& summary : summaries) {
      out.Boolean(summary.contains_null);
      if (out.Present(summary.contains_nan.has_value())) out.Boolean(*summary.contains_nan);
      out.OptionalBytes(summary.lower_bound);
      out.OptionalBytes(summary.upper_bound);
    }
  });
}

void WriteRow(Encoder& out, const TableMetadata& table, const ManifestFile& manifest) {
  const int version = table.format_version;
  out.Bytes(manifest.path);
  out.Long(manifest.length_bytes);
  out.Long(manifest.spec_id.value);
  if (version >= 2) {
    if (manifest.sequence == kUnassignedSequence || manifest.min_sequence == kUnassignedSequence) {
      Fail(Code::kInvalid, "the manifest {} has not been given its sequence numbers", manifest.path);
    }
    out.Long(manifest.holds_deletes ? 1 : 0);
    out.Long(manifest.sequence);
    out.Long(manifest.min_sequence);
  } else if (manifest.holds_deletes) {
    Fail(Code::kInvalid, "delete files need format version 2");
  }
  out.Long(manifest.added_snapshot_id.value);
  for (const std::optional<int64_t>& count : std::initializer_list<std::optional<int64_t>>{
           manifest.added.files, manifest.existing.files, manifest.deleted.files, manifest.added.rows,
           manifest.existing.rows, manifest.deleted.rows}) {
    if (version >= 2 || out.Present(count.has_value())) out.Long(count.value());
  }
  WriteSummaries(out, manifest.partitions, table.FindSpec(manifest.spec_id));
  out.OptionalBytes(manifest.key_metadata);
  if (version >= 3) out.OptionalLong(manifest.first_row_id);
}

}  // namespace

void WriteManifestList(FileIo& io, const TableMetadata& table, const Snapshot& snapshot,
                       const std::vector<ManifestFile>& manifests) {
  ContainerWriter container(io.Create(snapshot.manifest_list.value()), ListSchema(table.format_version),
                            Header(table.format_version, snapshot, manifests.size()),
                            Compression::Of(table.properties));
  Encoder row;
  for (const ManifestFile& manifest : manifests) {
    row.Clear();
    WriteRow(row, table, table.format_version >= 2 ? WithCounts(io, manifest) : manifest);
    container.Add(row.bytes());
  }
  container.Close();
}

}  // namespace firn::iceberg
