#include "iceberg/codec/view_json.h"

#include "iceberg/codec/json_parts.h"
#include "iceberg/codec/schema_json.h"

namespace firn::iceberg {
namespace {

ViewRepresentation ReadRepresentation(const Json& json) {
  const auto type = json.Get<std::string>("type");
  if (type != "sql") return {.type = type, .extras = ReadExtras(json, {"type"})};
  return {type, json.Get<std::string>("dialect"), json.Get<std::string>("sql"),
          ReadExtras(json, {"type", "dialect", "sql"})};
}

void WriteVersion(JsonWriter& out, const ViewVersion& version) {
  out.BeginObject().Member("version-id", version.id).Member("timestamp-ms", version.timestamp_ms);
  out.Member("schema-id", version.schema_id).Member("summary", version.summary);
  out.Member("default-catalog", version.default_catalog).Member("default-namespace", version.default_namespace);
  out.BeginArray("representations");
  for (const ViewRepresentation& one : version.representations) {
    out.BeginObject().Member("type", one.type).Member("sql", one.sql).Member("dialect", one.dialect);
    EndObjectWith(out, one.extras);
  }
  EndObjectWith(out.EndArray(), version.extras);
}

ViewLogEntry ReadLogEntry(const Json& json) {
  return {json.Get<int64_t>("timestamp-ms"), json.Get<ViewVersionId>("version-id"),
          ReadExtras(json, {"timestamp-ms", "version-id"})};
}

void WriteLogEntry(JsonWriter& out, const ViewLogEntry& entry) {
  out.BeginObject().Member("timestamp-ms", entry.timestamp_ms).Member("version-id", entry.version_id);
  EndObjectWith(out, entry.extras);
}

}  // namespace

ViewVersion ReadViewVersion(const Json& json) {
  ViewVersion version{.id = json.Get<ViewVersionId>("version-id"),
                      .timestamp_ms = json.Get<int64_t>("timestamp-ms"),
                      .schema_id = json.Get<SchemaId>("schema-id"),
                      .summary = json.GetOr<StringMap>("summary"),
                      .default_catalog = json.Optional<std::string>("default-catalog"),
                      .default_namespace = json.GetOr<std::vector<std::string>>("default-namespace"),
                      .extras = ReadExtras(json, {"version-id", "timestamp-ms", "schema-id", "summary",
                                                  "default-catalog", "default-namespace", "representations"})};
  for (const Json& one : json.At("representations").Items()) version.representations.push_back(ReadRepresentation(one));
  return version;
}

ViewMetadata ReadViewMetadata(const Json& json) {
  ViewMetadata view{.uuid = json.Get<std::string>("view-uuid"),
                    .location = json.Get<std::string>("location"),
                    .schemas = ReadList(json, "schemas", ReadSchema),
                    .versions = ReadList(json, "versions", ReadViewVersion),
                    .current_version_id = json.Get<ViewVersionId>("current-version-id"),
                    .version_log = ReadList(json, "version-log", ReadLogEntry),
                    .properties = json.GetOr<StringMap>("properties"),
                    .extras = ReadExtras(json, {"format-version", "view-uuid", "location", "schemas", "versions",
                                                "current-version-id", "version-log", "properties"})};
  if (json.Get<int32_t>("format-version") != 1) json.At("format-version").Reject("must be 1 for a view");
  if (view.FindVersion(view.current_version_id) == nullptr) json.At("current-version-id").Reject("names no version");
  return view;
}

Rope PrintViewMetadata(const ViewMetadata& view) {
  JsonWriter out;
  out.BeginObject().Member("view-uuid", view.uuid).Member("format-version", 1).Member("location", view.location);
  out.Member("properties", view.properties).Member("current-version-id", view.current_version_id);
  WriteList(out, "schemas", view.schemas, WriteSchema);
  WriteList(out, "versions", view.versions, WriteVersion);
  WriteList(out, "version-log", view.version_log, WriteLogEntry);
  EndObjectWith(out, view.extras);
  return out.TakeRope();
}

}  // namespace firn::iceberg
