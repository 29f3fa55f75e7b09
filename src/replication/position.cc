#include "replication/position.h"

#include <algorithm>

#include "iceberg/codec/table_json.h"
#include "platform/base/digest.h"
#include "platform/base/encoding.h"

namespace firn::replication {
namespace {

// The lists remember their printed form, so this prints little.
std::string LayoutsOf(const iceberg::TableMetadata& table) {
  const iceberg::TableMetadata layouts{.format_version = iceberg::kDefaultFormatVersion,
                                       .schemas = table.schemas,
                                       .specs = table.specs,
                                       .sort_orders = table.sort_orders};
  const auto hasher = Hasher::For(Algorithm::kXxHash128);
  const Rope text = iceberg::PrintTableMetadata(layouts);
  for (const SharedText& piece : text.pieces()) hasher->Update(*piece);
  return ToHex(hasher->Finish());
}

}  // namespace

bool NamesFolder(std::string_view property) { return property.starts_with("write.") && property.ends_with(".path"); }

std::string TermsOf(const iceberg::TableMetadata& table) {
  JsonWriter out;
  out.BeginArray().Value(table.format_version).Value(table.last_column_id).Value(table.current_schema_id);
  out.Value(table.default_spec_id).Value(table.default_sort_order_id);
  for (const auto& [name, value] : table.properties) {
    if (!NamesFolder(name)) out.Value(name).Value(value);
  }
  for (const auto& [name, ref] : table.refs) {
    if (name != iceberg::kMainBranch) out.Value(name).Value(ref.snapshot_id);
  }
  return ToHex(Digest(Algorithm::kXxHash128, out.EndArray().TakeText()));
}

Position Position::Of(const catalog::TableVersion& version, int64_t revision) {
  const iceberg::TableMetadata& table = version.metadata;
  Position position{.revision = revision,
                    .metadata_location = version.location,
                    .committed_ms = table.last_updated_ms,
                    .sequence = table.last_sequence_number,
                    .layouts = LayoutsOf(table),
                    .terms = TermsOf(table)};
  if (const iceberg::SnapshotRef* main = table.FindRef(iceberg::kMainBranch)) position.main = main->snapshot_id;
  if (!table.snapshot_log.empty()) position.log_ms = table.snapshot_log.back().timestamp_ms;
  for (const auto& snapshot : table.snapshots)
    position.snapshot_ms = std::max(position.snapshot_ms, snapshot.timestamp_ms);
  for (const auto& schema : table.schemas) position.last_schema = std::max(position.last_schema, schema.id);
  for (const auto& spec : table.specs) position.last_spec = std::max(position.last_spec, spec.id);
  return position;
}

// Format version 1 has no sequence numbers.
bool Position::Covers(const iceberg::Snapshot& snapshot) const {
  const int64_t number = snapshot.sequence_number.value_or(0);
  return number > 0 ? number <= sequence : snapshot.timestamp_ms <= snapshot_ms;
}

Position Position::Read(const Json& json) {
  return {.revision = json.Get<int64_t>("revision"),
          .metadata_location = json.Get<std::string>("metadata_location"),
          .committed_ms = json.Get<int64_t>("committed_ms"),
          .main = json.Optional<iceberg::SnapshotId>("snapshot_id"),
          .sequence = json.Get<int64_t>("sequence"),
          .snapshot_ms = json.Get<int64_t>("snapshot_ms"),
          .log_ms = json.Get<int64_t>("log_ms"),
          .last_schema = json.Get<iceberg::SchemaId>("last_schema"),
          .last_spec = json.Get<iceberg::SpecId>("last_spec"),
          .layouts = json.Get<std::string>("layouts"),
          .terms = json.Get<std::string>("terms")};
}

Position Position::Parse(std::string_view text) {
  const JsonDocument document(text);
  return Read(document.root());
}

std::string Position::Print() const {
  JsonWriter out;
  out.BeginObject().Member("revision", revision).Member("metadata_location", metadata_location);
  out.Member("committed_ms", committed_ms).Member("snapshot_id", main).Member("sequence", sequence);
  out.Member("snapshot_ms", snapshot_ms).Member("log_ms", log_ms);
  out.Member("last_schema", last_schema).Member("last_spec", last_spec);
  return out.Member("layouts", layouts).Member("terms", terms).EndObject().TakeText();
}

}  // namespace firn::replication
