#include "api/glue/table_input.h"

#include "api/json_rpc.h"
#include "catalog/glue/hive_types.h"
#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"

namespace firn::api::glue {
namespace {

std::optional<std::string> OptionalText(const Json& json, std::string_view key, size_t most_characters) {
  const std::optional<Json> text = json.Find(key);
  return text ? std::optional(json_rpc::BoundedText(*text, 0, most_characters)) : std::nullopt;
}

// The other members describe Hive's files. Iceberg's clients fill some in, and no reader of an Iceberg table looks.
std::vector<catalog::GlueColumn> ReadColumns(const Json& storage) {
  storage.AllowOnly({"Columns", "Location", "AdditionalLocations", "InputFormat", "OutputFormat", "Compressed",
                     "NumberOfBuckets", "SerdeInfo", "BucketColumns", "SortColumns", "Parameters", "SkewedInfo",
                     "StoredAsSubDirectories"});
  for (const std::string_view key : {"BucketColumns", "SortColumns"}) {
    if (!storage.ItemsOf(key).empty()) storage.At(key).Reject("is for Hive tables: use CreateIcebergTableInput");
  }
  std::vector<catalog::GlueColumn> columns;
  for (const Json& column : storage.ItemsOf("Columns")) {
    column.AllowOnly({"Name", "Type", "Comment", "Parameters"});
    columns.push_back({column.Get<std::string>("Name"), column.GetOr<std::string>("Type"),
                       column.Optional<std::string>("Comment"), column.GetOr<StringMap>("Parameters")});
  }
  return columns;
}

std::string Hyphenate(std::string_view key) {
  std::string name;
  for (const char letter : key) {
    if (letter >= 'A' && letter <= 'Z' && !name.empty()) name += '-';
    name += letter;
  }
  return AsciiLower(name);
}

// Glue's shapes are the specification's, with "SourceId" for "source-id". Types and defaults are in its own form.
void Respell(const Json& json, JsonWriter& out) {
  out.BeginObject();
  for (const auto& [key, value] : json.Members()) {
    out.Key(Hyphenate(key));
    if (key != "Fields") {
      out.Raw(value.Print());
      continue;
    }
    out.BeginArray();
    for (const Json& field : value.Items()) Respell(field, out);
    out.EndArray();
  }
  out.EndObject();
}

template <typename Part>
Part ReadRespelt(const Json& json, Part (*read)(const Json&)) {
  JsonWriter out;
  Respell(json, out);
  const JsonDocument document(out.TakeText());
  return read(document.root());
}

}  // namespace

catalog::Annotations ReadAnnotations(const Json& input) {
  input.AllowOnly({"Name", "Description", "Owner", "Retention", "StorageDescriptor", "PartitionKeys", "TableType",
                   "Parameters", "ViewOriginalText", "ViewExpandedText"});
  if (input.GetOr<int64_t>("Retention") != 0) input.At("Retention").Reject("is not supported");
  if (!input.ItemsOf("PartitionKeys").empty()) {
    input.At("PartitionKeys").Reject("is for Hive tables, and only Iceberg tables are supported");
  }
  const std::optional<Json> storage = input.Find("StorageDescriptor");
  return {.description = OptionalText(input, "Description", 2048),
          .owner = OptionalText(input, "Owner", 255),
          .parameters = input.GetOr<StringMap>("Parameters"),
          .columns = storage ? ReadColumns(*storage) : std::vector<catalog::GlueColumn>()};
}

iceberg::TableDefinition DefinitionOfColumns(const std::vector<catalog::GlueColumn>& columns) {
  if (columns.empty()) Fail(Code::kInvalid, "the table needs StorageDescriptor.Columns, or CreateIcebergTableInput");
  iceberg::TableDefinition definition;
  int32_t last_id = 0;
  for (const catalog::GlueColumn& column : columns) {
    definition.schema.fields.push_back({.id = iceberg::FieldId(++last_id),
                                        .name = column.name,
                                        .type = catalog::ParseHiveType(column.type, last_id),
                                        .doc = column.comment});
  }
  return definition;
}

iceberg::TableDefinition ReadIcebergDefinition(const Json& input) {
  input.AllowOnly({"Location", "Schema", "PartitionSpec", "WriteOrder", "Properties"});
  iceberg::TableDefinition definition{.schema = ReadRespelt(input.At("Schema"), iceberg::ReadSchema),
                                      .properties = input.GetOr<StringMap>("Properties")};
  if (const auto spec = input.Find("PartitionSpec")) definition.spec = ReadRespelt(*spec, iceberg::ReadSpec);
  if (const auto order = input.Find("WriteOrder")) definition.order = ReadRespelt(*order, iceberg::ReadSortOrder);
  return definition;
}

}  // namespace firn::api::glue
