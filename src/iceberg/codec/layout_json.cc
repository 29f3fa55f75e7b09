#include "iceberg/codec/layout_json.h"

#include "iceberg/codec/json_parts.h"

namespace firn::iceberg {
namespace {

// "source-ids" is for transforms of several columns, none of which is defined yet. It stays among the extras.
FieldId ReadSourceId(const Json& field) {
  const std::vector<Json> several = field.ItemsOf("source-ids");
  return several.empty() ? field.Get<FieldId>("source-id") : several.front().As<FieldId>();
}

template <typename FieldType>
void WriteSourceAndTransform(JsonWriter& out, const FieldType& field) {
  if (field.transform.kind != TransformKind::kUnknown || !field.extras.contains("source-ids")) {
    out.Member("source-id", field.source_id);
  }
  out.Member("transform", field.transform.Name());
}

// Whether the member is `yes` rather than `no`.
bool ReadChoice(const Json& json, std::string_view key, const std::string& yes, const std::string& no) {
  const std::string value = AsciiLower(json.Get<std::string_view>(key));
  if (value != yes && value != no) json.At(key).Reject("must be " + no + " or " + yes);
  return value == yes;
}

}  // namespace

std::vector<PartitionField> ReadPartitionFields(const Json& array) {
  std::vector<PartitionField> fields;
  for (const Json& json : array.Items()) {
    fields.push_back({.id = json.GetOr("field-id", kUnassignedFieldId),
                      .source_id = ReadSourceId(json),
                      .name = json.Get<std::string>("name"),
                      .transform = Transform::Parse(json.Get<std::string_view>("transform")),
                      .extras = ReadExtras(json, {"field-id", "source-id", "name", "transform"})});
  }
  return fields;
}

void WritePartitionFields(JsonWriter& out, const std::vector<PartitionField>& fields) {
  out.BeginArray();
  for (const PartitionField& field : fields) {
    WriteSourceAndTransform(out.BeginObject().Member("name", field.name), field);
    if (field.id != kUnassignedFieldId) out.Member("field-id", field.id);
    EndObjectWith(out, field.extras);
  }
  out.EndArray();
}

PartitionSpec ReadSpec(const Json& json) {
  return {.id = json.GetOr<SpecId>("spec-id"),
          .fields = ReadPartitionFields(json.At("fields")),
          .extras = ReadExtras(json, {"spec-id", "fields"})};
}

void WriteSpec(JsonWriter& out, const PartitionSpec& spec) {
  WritePartitionFields(out.BeginObject().Member("spec-id", spec.id).Key("fields"), spec.fields);
  EndObjectWith(out, spec.extras);
}

SortOrder ReadSortOrder(const Json& json) {
  SortOrder order{.id = json.GetOr<SortOrderId>("order-id"), .extras = ReadExtras(json, {"order-id", "fields"})};
  for (const Json& field : json.At("fields").Items()) {
    order.fields.push_back({.source_id = ReadSourceId(field),
                            .transform = Transform::Parse(field.Get<std::string_view>("transform")),
                            .descending = ReadChoice(field, "direction", "desc", "asc"),
                            .nulls_first = ReadChoice(field, "null-order", "nulls-first", "nulls-last"),
                            .extras = ReadExtras(field, {"source-id", "transform", "direction", "null-order"})});
  }
  return order;
}

void WriteSortOrder(JsonWriter& out, const SortOrder& order) {
  out.BeginObject().Member("order-id", order.id).BeginArray("fields");
  for (const SortField& field : order.fields) {
    WriteSourceAndTransform(out.BeginObject(), field);
    out.Member("direction", field.descending ? "desc" : "asc");
    out.Member("null-order", field.nulls_first ? "nulls-first" : "nulls-last");
    EndObjectWith(out, field.extras);
  }
  EndObjectWith(out.EndArray(), order.extras);
}

}  // namespace firn::iceberg
