#include "iceberg/codec/snapshot_json.h"

#include "iceberg/codec/json_parts.h"
#include "platform/base/encoding.h"

namespace firn::iceberg {

std::optional<SnapshotId> ReadOptionalSnapshotId(const Json& object, std::string_view key) {
  const auto id = object.Optional<SnapshotId>(key);
  return id == SnapshotId(-1) ? std::nullopt : id;
}

Snapshot ReadSnapshot(const Json& json) {
  Snapshot snapshot{
      .id = json.Get<SnapshotId>("snapshot-id"),
      .parent_id = ReadOptionalSnapshotId(json, "parent-snapshot-id"),
      .sequence_number = json.Optional<int64_t>("sequence-number"),
      .timestamp_ms = json.Get<int64_t>("timestamp-ms"),
      .summary = json.GetOr<StringMap>("summary"),
      .schema_id = json.Optional<SchemaId>("schema-id"),
      .first_row_id = json.Optional<int64_t>("first-row-id"),
      .added_rows = json.Optional<int64_t>("added-rows"),
      .extras = ReadExtras(json, {"snapshot-id", "parent-snapshot-id", "sequence-number", "timestamp-ms", "summary",
                                  "manifest-list", "manifests", "schema-id", "first-row-id", "added-rows"})};
  if (json.Find("manifest-list") || !json.Find("manifests")) {
    snapshot.manifest_list = json.Get<std::string>("manifest-list");
  } else {
    snapshot.manifests = json.Get<std::vector<std::string>>("manifests");
  }
  return snapshot;
}

void WriteSnapshot(JsonWriter& out, const Snapshot& snapshot) {
  out.BeginObject().Member("snapshot-id", snapshot.id).Member("parent-snapshot-id", snapshot.parent_id);
  out.Member("sequence-number", snapshot.sequence_number).Member("timestamp-ms", snapshot.timestamp_ms);
  if (!snapshot.summary.empty()) out.Member("summary", snapshot.summary);
  out.Member("manifest-list", snapshot.manifest_list);
  if (!snapshot.manifest_list) out.Member("manifests", snapshot.manifests);
  out.Member("schema-id", snapshot.schema_id);
  out.Member("first-row-id", snapshot.first_row_id).Member("added-rows", snapshot.added_rows);
  EndObjectWith(out, snapshot.extras);
}

SnapshotRef ReadRef(const Json& json) {
  const std::string type = AsciiLower(json.Get<std::string_view>("type"));
  if (type != "branch" && type != "tag") json.At("type").Reject("must be branch or tag");
  return {.snapshot_id = json.Get<SnapshotId>("snapshot-id"),
          .is_tag = type == "tag",
          .min_snapshots_to_keep = json.Optional<int32_t>("min-snapshots-to-keep"),
          .max_snapshot_age_ms = json.Optional<int64_t>("max-snapshot-age-ms"),
          .max_ref_age_ms = json.Optional<int64_t>("max-ref-age-ms"),
          // The last two are there when the ref is part of an update.
          .extras = ReadExtras(json, {"snapshot-id", "type", "min-snapshots-to-keep", "max-snapshot-age-ms",
                                      "max-ref-age-ms", "action", "ref-name"})};
}

void WriteRefMembers(JsonWriter& out, const SnapshotRef& ref) {
  out.Member("snapshot-id", ref.snapshot_id).Member("type", ref.TypeName());
  out.Member("min-snapshots-to-keep", ref.min_snapshots_to_keep);
  out.Member("max-snapshot-age-ms", ref.max_snapshot_age_ms).Member("max-ref-age-ms", ref.max_ref_age_ms);
}

StatisticsFile ReadPartitionStatisticsFile(const Json& json) {
  return {.snapshot_id = json.Get<SnapshotId>("snapshot-id"),
          .path = json.Get<std::string>("statistics-path"),
          .size_bytes = json.Get<int64_t>("file-size-in-bytes"),
          .extras = ReadExtras(json, {"snapshot-id", "statistics-path", "file-size-in-bytes"})};
}

// Members that Firn only passes on are still checked, since other engines could not load the table without them.
StatisticsFile ReadStatisticsFile(const Json& json) {
  json.Get<int64_t>("file-footer-size-in-bytes");
  for (const Json& blob : json.At("blob-metadata").Items()) {
    blob.Get<std::string_view>("type");
    blob.Get<int64_t>("snapshot-id");
    blob.Get<int64_t>("sequence-number");
    blob.Get<std::vector<int32_t>>("fields");
    blob.Optional<StringMap>("properties");
  }
  return ReadPartitionStatisticsFile(json);
}

void WriteStatisticsFile(JsonWriter& out, const StatisticsFile& file) {
  out.BeginObject().Member("snapshot-id", file.snapshot_id).Member("statistics-path", file.path);
  EndObjectWith(out.Member("file-size-in-bytes", file.size_bytes), file.extras);
}

EncryptionKey ReadEncryptionKey(const Json& json) {
  const Json metadata = json.At("encrypted-key-metadata");
  if (!FromBase64(metadata.As<std::string_view>())) metadata.Reject("must be base64");
  return {.id = json.Get<std::string>("key-id"), .extras = ReadExtras(json, {"key-id"})};
}

void WriteEncryptionKey(JsonWriter& out, const EncryptionKey& key) {
  EndObjectWith(out.BeginObject().Member("key-id", key.id), key.extras);
}

}  // namespace firn::iceberg
