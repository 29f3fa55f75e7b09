#include "ingest/writer/table_draft.h"

#include <algorithm>

#include "iceberg/model/numbering.h"
#include "platform/base/error.h"

namespace firn::ingest {
namespace {

using iceberg::Field;

bool SameShape(const iceberg::Type& a, const iceberg::Type& b) {
  const auto same = [](const Field& x, const Field& y) { return x.name == y.name && SameShape(x.type, y.type); };
  return a.Name() == b.Name() && std::ranges::equal(a.fields, b.fields, same);
}

}  // namespace

TableDraft::TableDraft(iceberg::TableMetadata table)
    : base_(std::move(table)), table_(base_), schema_(base_.CurrentSchema()), last_id_(base_.last_column_id) {}

std::optional<size_t> TableDraft::FindColumn(std::string_view name) const {
  const auto found = std::ranges::find(schema_.fields, name, &Field::name);
  return found == schema_.fields.end() ? std::nullopt : std::optional<size_t>(found - schema_.fields.begin());
}

void TableDraft::Number(Field& field) {
  field.id = last_id_ = iceberg::FieldId(last_id_.value + 1);
  for (Field& part : field.type.fields) Number(part);
}

size_t TableDraft::AddField(const std::vector<size_t>& path, std::string name, iceberg::Type type) {
  std::vector<Field>* fields = &schema_.fields;
  for (const size_t position : path) fields = &fields->at(position).type.fields;
  Number(fields->emplace_back(Field{.name = std::move(name), .type = std::move(type)}));
  schema_changed_ = true;
  return fields->size() - 1;
}

void TableDraft::SetColumns(const std::vector<Field>& columns) {
  iceberg::Schema wanted{.fields = columns};
  for (Field& column : wanted.fields) {
    const std::optional<size_t> old = FindColumn(column.name);
    if (old && SameShape(schema_.fields[*old].type, column.type) && !schema_.fields[*old].required) {
      column = schema_.fields[*old];
    } else {
      Number(column);
    }
  }
  schema_changed_ = schema_changed_ || !wanted.SameAs(schema_);
  schema_ = std::move(wanted);
}

void TableDraft::SetUnlessSet(std::string_view property, const std::string& value) {
  if (!table_.properties.contains(property)) Update({iceberg::SetProperties{{{std::string(property), value}}}});
}

void TableDraft::Update(const std::vector<iceberg::Update>& updates) {
  table_ = iceberg::Apply(table_, updates, {});
  updates_.insert(updates_.end(), updates.begin(), updates.end());
}

// The schema and the spec change together, since the old spec may need a column that goes.
const iceberg::TableMetadata& TableDraft::Settle() {
  std::vector<iceberg::Update> updates;
  if (std::exchange(schema_changed_, false)) {
    schema_.id = iceberg::SchemaId(iceberg::kLastAdded);
    updates = {iceberg::AddSchema{schema_, last_id_}, iceberg::SetCurrentSchema{schema_.id}};
  }
  iceberg::PartitionSpec spec;
  for (const auto& [column, transform] : partitioning_.value_or(std::vector<Partitioning>())) {
    const std::optional<size_t> source = FindColumn(column);
    const bool is_plain = transform.kind == iceberg::TransformKind::kIdentity;
    if (!source) continue;
    spec.fields.push_back({.source_id = schema_.fields[*source].id,
                           .name = is_plain ? column : column + "_" + transform.Name(),
                           .transform = transform});
  }
  if (partitioning_ && !spec.SameAs(table_.DefaultSpec())) {
    updates.emplace_back(iceberg::AddSpec{spec});
    updates.emplace_back(iceberg::SetDefaultSpec{iceberg::SpecId(iceberg::kLastAdded)});
  }
  if (!updates.empty()) Update(updates);
  return table_;
}

bool TableDraft::Fits(const iceberg::TableMetadata& present) const {
  const auto marks = [](const iceberg::TableMetadata& table) {
    return std::tuple(table.format_version, table.current_schema_id, table.last_column_id, table.default_spec_id,
                      table.specs.size());
  };
  return marks(present) == marks(base_);
}

std::vector<iceberg::Update> TableDraft::Rebase(const iceberg::TableMetadata& present) {
  if (!Fits(present)) Fail(Code::kConflict, "the table's schema or partitioning was changed meanwhile");
  Settle();
  base_ = table_ = iceberg::Apply(present, updates_, {});
  return std::exchange(updates_, {});
}

}  // namespace firn::ingest
