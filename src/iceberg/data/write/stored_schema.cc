#include "iceberg/data/write/stored_schema.h"

#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"

namespace firn::iceberg {
namespace {

constexpr FieldId kNoId{-1};

void SpellOutVariants(std::vector<Field>& fields) {
  for (Field& field : fields) {
    SpellOutVariants(field.type.fields);
    if (field.type.kind != TypeKind::kVariant) continue;
    field.type.fields = {{kNoId, "metadata", {TypeKind::kBinary}, true}, {kNoId, "value", {TypeKind::kBinary}, true}};
  }
}

bool IsUnknown(const Field& field) { return field.type.kind == TypeKind::kUnknown; }

// Parquet has no empty groups, and needs a leaf to record the lengths of lists and which structs are null.
bool IsLeftOut(const Field& field, const std::vector<Field>& siblings, TypeKind parent) {
  return parent == TypeKind::kStruct && IsUnknown(field) && !std::ranges::all_of(siblings, IsUnknown);
}

std::vector<Field> StoredFields(const std::vector<Field>& fields, TypeKind parent) {
  std::vector<Field> stored;
  for (const Field& field : fields) {
    if (IsLeftOut(field, fields, parent)) continue;
    if (field.type.kind == TypeKind::kStruct && field.type.fields.empty()) {
      Fail(Code::kInvalid, "the struct {} has no fields, which Parquet cannot store", field.name);
    }
    stored.push_back(field);
    stored.back().type.fields = StoredFields(field.type.fields, field.type.kind);
  }
  return stored;
}

// `excused` of the array's nulls are those of the structs around it.
void CheckRequired(const Field& field, const arrow::Array& array, int64_t excused, const std::string& prefix) {
  if (field.required && array.null_count() > excused) {
    Fail(Code::kInvalid, "the column {}{} is required, but has a null", prefix, field.name);
  }
  const std::vector<Field>& children = field.type.fields;
  if (children.empty()) return;
  const std::string inner = prefix + field.name + ".";
  std::shared_ptr<arrow::Array> items;
  if (field.type.kind == TypeKind::kList || field.type.kind == TypeKind::kMap) {
    items = Must(static_cast<const arrow::ListArray&>(array).Flatten());
  }
  if (field.type.kind == TypeKind::kList) return CheckRequired(children[0], *items, 0, inner);
  const auto& group = static_cast<const arrow::StructArray&>(items ? *items : array);
  for (size_t i = 0; i < children.size(); ++i) {
    CheckRequired(children[i], *Must(group.GetFlattenedField(static_cast<int>(i))), group.null_count(), inner);
  }
}

arrow::ArrayDataVector ToStored(const std::vector<Field>& fields, TypeKind parent, const arrow::ArrayDataVector& given,
                                const arrow::FieldVector& forms) {
  arrow::ArrayDataVector stored;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    if (IsLeftOut(field, fields, parent)) continue;
    std::shared_ptr<arrow::ArrayData> data = given[i]->Copy();
    data->type = forms[stored.size()]->type();
    // Any nulls that it has lie under a null parent, and Arrow's encoder refuses even those.
    if (field.required) {
      data->buffers[0] = nullptr;
      data->null_count = 0;
    }
    arrow::ArrayData* group = data.get();
    if (field.type.kind == TypeKind::kMap) {
      data->child_data[0] = data->child_data[0]->Copy();
      group = data->child_data[0].get();
      group->type = data->type->field(0)->type();
    }
    group->child_data = ToStored(field.type.fields, field.type.kind, group->child_data, group->type->fields());
    stored.push_back(std::move(data));
  }
  return stored;
}

}  // namespace

StoredSchema::StoredSchema(const Schema& given) : given_(given), arrow_given_(ToArrow(given)) {
  if (given.fields.empty()) Fail(Code::kInvalid, "the table has no columns");
  SpellOutVariants(given_.fields);
  stored_.fields = StoredFields(given_.fields, TypeKind::kStruct);
  arrow_stored_ = ToArrow(stored_);
}

Batch StoredSchema::Conform(const Batch& batch) const {
  if (batch->num_columns() != arrow_given_->num_fields()) {
    Fail(Code::kInvalid, "the rows have {} columns, not {}", batch->num_columns(), arrow_given_->num_fields());
  }
  int index = 0;
  for (const Field& field : given_.fields) {
    const arrow::DataType& expected = *arrow_given_->field(index)->type();
    const std::shared_ptr<arrow::Array> column = batch->column(index++);
    if (!column->type()->Equals(expected)) {
      Fail(Code::kInvalid, "the column {} is given as {}, not {}", field.name, column->type()->ToString(),
           expected.ToString());
    }
    CheckRequired(field, *column, 0, "");
  }
  return arrow::RecordBatch::Make(
      arrow_stored_, batch->num_rows(),
      ToStored(given_.fields, TypeKind::kStruct, batch->column_data(), arrow_stored_->fields()));
}

ColumnPath FindColumn(const Schema& schema, FieldId id) {
  const std::vector<const Field*> fields = schema.PathTo(id);
  if (fields.empty() || !IsOutsideCollections(fields)) return {};
  ColumnPath path;
  const std::vector<Field>* siblings = &schema.fields;
  for (const Field* field : fields) {
    path.push_back(static_cast<int>(field - siblings->data()));
    siblings = &field->type.fields;
  }
  return path;
}

std::shared_ptr<arrow::Array> ColumnAt(const Batch& batch, const ColumnPath& path) {
  std::shared_ptr<arrow::Array> column = batch->column(path.at(0));
  for (size_t level = 1; level < path.size(); ++level) {
    column = Must(static_cast<const arrow::StructArray&>(*column).GetFlattenedField(path[level]));
  }
  return column;
}

}  // namespace firn::iceberg
