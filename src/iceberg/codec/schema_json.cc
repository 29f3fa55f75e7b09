#include "iceberg/codec/schema_json.h"

#include "iceberg/codec/json_parts.h"
#include "iceberg/codec/value_json.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

std::optional<std::string> ReadDefault(const Json& field, std::string_view key, const Type& type) {
  const std::optional<Json> value = field.Find(key);
  if (!value) return std::nullopt;
  CheckSingleValue(*value, type);
  return value->Print();
}

std::vector<Field> ReadFields(const Json& structure) {
  std::vector<Field> fields;
  for (const Json& json : structure.At("fields").Items()) {
    Field& field = fields.emplace_back(Field{
        .id = json.Get<FieldId>("id"),
        .name = json.Get<std::string>("name"),
        .type = ReadType(json.At("type")),
        .required = json.Get<bool>("required"),
        .doc = json.Optional<std::string>("doc"),
        .extras = ReadExtras(json, {"id", "name", "type", "required", "doc", "initial-default", "write-default"})});
    field.initial_default = ReadDefault(json, "initial-default", field.type);
    field.write_default = ReadDefault(json, "write-default", field.type);
  }
  return fields;
}

// A list's element, or a map's key or value.
Field ReadMember(const Json& json, const std::string& name) {
  return {.id = json.Get<FieldId>(name + "-id"),
          .name = name,
          .type = ReadType(json.At(name)),
          .required = name == "key" || json.Get<bool>(name + "-required")};
}

void WriteType(JsonWriter& out, const Type& type);

void WriteFields(JsonWriter& out, const std::vector<Field>& fields) {
  out.BeginArray("fields");
  for (const Field& field : fields) {
    out.BeginObject().Member("id", field.id).Member("name", field.name).Member("required", field.required);
    WriteType(out.Key("type"), field.type);
    out.Member("doc", field.doc);
    if (field.initial_default) out.Key("initial-default").Raw(*field.initial_default);
    if (field.write_default) out.Key("write-default").Raw(*field.write_default);
    EndObjectWith(out, field.extras);
  }
  out.EndArray();
}

void WriteType(JsonWriter& out, const Type& type) {
  if (!type.IsNested()) {
    out.Value(type.Name());
    return;
  }
  out.BeginObject().Member("type", type.Name());
  if (type.kind == TypeKind::kStruct) {
    WriteFields(out, type.fields);
  } else {
    for (const Field& member : type.fields) {
      WriteType(out.Member(member.name + "-id", member.id).Key(member.name), member.type);
      if (member.name != "key") out.Member(member.name + "-required", member.required);
    }
  }
  EndObjectWith(out, type.extras);
}

}  // namespace

Type ReadType(const Json& json) {
  if (json.IsString()) return Type::Parse(json.As<std::string_view>());
  const auto kind = json.Get<std::string_view>("type");
  if (kind == "struct") {
    return {.kind = TypeKind::kStruct, .fields = ReadFields(json), .extras = ReadExtras(json, {"type", "fields"})};
  }
  if (kind == "list") {
    return {.kind = TypeKind::kList,
            .fields = {ReadMember(json, "element")},
            .extras = ReadExtras(json, {"type", "element-id", "element", "element-required"})};
  }
  if (kind != "map") json.At("type").Reject("must be struct, list or map");
  return {.kind = TypeKind::kMap,
          .fields = {ReadMember(json, "key"), ReadMember(json, "value")},
          .extras = ReadExtras(json, {"type", "key-id", "key", "value-id", "value", "value-required"})};
}

Schema ReadSchema(const Json& json) {
  if (json.GetOr<std::string_view>("type", "struct") != "struct") json.At("type").Reject("must be struct");
  return {.id = json.GetOr<SchemaId>("schema-id"),
          .fields = ReadFields(json),
          .identifier_field_ids = json.GetOr<std::vector<FieldId>>("identifier-field-ids"),
          .extras = ReadExtras(json, {"type", "schema-id", "fields", "identifier-field-ids"})};
}

void WriteSchema(JsonWriter& out, const Schema& schema) {
  out.BeginObject().Member("type", "struct").Member("schema-id", schema.id);
  if (!schema.identifier_field_ids.empty()) out.Member("identifier-field-ids", schema.identifier_field_ids);
  WriteFields(out, schema.fields);
  EndObjectWith(out, schema.extras);
}

}  // namespace firn::iceberg
