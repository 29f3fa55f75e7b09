#include "iceberg/model/new_table.h"

#include "iceberg/model/properties.h"
#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

using NewIds = std::map<FieldId, FieldId>;

// A struct's own fields come before those nested in them, as in every other catalog.
void Renumber(std::vector<Field>& fields, NewIds& new_ids) {
  for (Field& field : fields) {
    const FieldId fresh(static_cast<int32_t>(new_ids.size()) + 1);
    if (!new_ids.emplace(field.id, fresh).second) Fail(Code::kInvalid, "the field id {} is used twice", field.id);
    field.id = fresh;
  }
  for (Field& field : fields) Renumber(field.type.fields, new_ids);
}

void Follow(FieldId& id, const NewIds& new_ids, std::string_view user) {
  const auto found = new_ids.find(id);
  if (found == new_ids.end()) Fail(Code::kInvalid, "{} names the field id {}, which the schema lacks", user, id);
  id = found->second;
}

}  // namespace

std::vector<Update> CreationUpdates(TableDefinition definition) {
  auto& [schema, spec, order, properties] = definition;
  NewIds new_ids;
  Renumber(schema.fields, new_ids);
  for (FieldId& id : schema.identifier_field_ids) Follow(id, new_ids, "identifier-field-ids");
  for (SortField& field : order.fields) Follow(field.source_id, new_ids, "the sort order");
  for (PartitionField& field : spec.fields) {
    Follow(field.source_id, new_ids, "the partition spec");
    field.id = kUnassignedFieldId;
  }

  const int64_t version = property::Integer(properties, property::kFormatVersion, kDefaultFormatVersion);
  properties.erase(std::string(property::kFormatVersion));
  properties.emplace(property::kParquetCodec, "zstd");
  return {UpgradeFormatVersion{static_cast<int>(std::clamp<int64_t>(version, INT32_MIN, INT32_MAX))},
          AddSchema{std::move(schema)},
          SetCurrentSchema{SchemaId(kLastAdded)},
          AddSpec{std::move(spec)},
          SetDefaultSpec{SpecId(kLastAdded)},
          AddSortOrder{std::move(order)},
          SetDefaultSortOrder{SortOrderId(kLastAdded)},
          SetProperties{std::move(properties)}};
}

}  // namespace firn::iceberg
