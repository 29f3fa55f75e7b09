#include "api/s3tables/table_definition.h"

#include <set>

#include "iceberg/codec/layout_json.h"
#include "iceberg/codec/schema_json.h"

namespace firn::api::s3tables {
namespace {

// Fields without an id take the lowest free ones, which partitionSpec and writeOrder can then refer to.
iceberg::Schema ReadFlatSchema(const Json& json) {
  json.AllowOnly({"fields"});
  const std::vector<Json> fields = json.At("fields").Items();
  std::set<int32_t> given_ids;
  for (const Json& field : fields) given_ids.insert(field.GetOr<int32_t>("id"));
  int32_t last_assigned = 0;
  const auto next_free = [&] {
    while (given_ids.contains(++last_assigned)) {
    }
    return iceberg::FieldId(last_assigned);
  };
  iceberg::Schema schema;
  for (const Json& field : fields) {
    field.AllowOnly({"id", "name", "type", "required"});
    schema.fields.push_back({.id = field.Find("id") ? field.Get<iceberg::FieldId>("id") : next_free(),
                             .name = field.Get<std::string>("name"),
                             .type = iceberg::Type::Parse(field.Get<std::string_view>("type")),
                             .required = field.GetOr("required", false)});
  }
  return schema;
}

}  // namespace

iceberg::TableDefinition ReadTableDefinition(const Json& metadata) {
  metadata.AllowOnly({"iceberg"});
  const Json json = metadata.At("iceberg");
  json.AllowOnly({"schema", "schemaV2", "partitionSpec", "writeOrder", "properties"});
  const std::optional<Json> flat = json.Find("schema");
  if (flat.has_value() == json.Find("schemaV2").has_value()) json.Reject("needs either schema or schemaV2");
  iceberg::TableDefinition definition{.schema = flat ? ReadFlatSchema(*flat) : iceberg::ReadSchema(json.At("schemaV2")),
                                      .properties = json.GetOr<StringMap>("properties")};
  if (definition.schema.fields.empty()) json.Reject("needs at least one field in its schema");
  if (const auto spec = json.Find("partitionSpec")) definition.spec = iceberg::ReadSpec(*spec);
  if (const auto order = json.Find("writeOrder")) definition.order = iceberg::ReadSortOrder(*order);
  return definition;
}

}  // namespace firn::api::s3tables
