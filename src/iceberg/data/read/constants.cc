#include "iceberg/data/read/constants.h"

#include <arrow/array/builder_base.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>

#include "iceberg/codec/value_json.h"
#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"

namespace firn::iceberg {
namespace {

std::shared_ptr<arrow::Scalar> ScalarOf(const Value& value, const Type& type) {
  const std::shared_ptr<arrow::DataType> form = ToArrow(type);
  if (IsNull(value)) return arrow::MakeNullScalar(form);
  std::string bytes = ToBytes(value, type);  // But for a decimal, Arrow lays a value out in the same way.
  if (const auto* unscaled = std::get_if<Int128>(&value)) {
    bytes.assign(reinterpret_cast<const char*>(unscaled), sizeof *unscaled);
  }
  const auto size = static_cast<int32_t>(bytes.size());
  arrow::BufferVector buffers{nullptr};
  if (arrow::is_binary_like(form->id())) {
    buffers.push_back(arrow::Buffer::FromVector(std::vector<int32_t>{0, size}));
  } else if (type.kind != TypeKind::kBoolean && size != form->byte_width()) {
    Fail(Code::kCorrupt, "a value of {} bytes is not of type {}", size, type.Name());
  }
  buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
  return Must(arrow::MakeArray(arrow::ArrayData::Make(form, 1, std::move(buffers), 0))->GetScalar(0));
}

void Append(arrow::ArrayBuilder& builder, const Json& value, const Type& type);

void AppendDefault(arrow::ArrayBuilder& builder, const Field& field) {
  if (!field.initial_default && field.required) Fail(Code::kInvalid, "{} is required, and has no default", field.name);
  const JsonDocument value(field.initial_default.value_or("null"));
  Append(builder, value.root(), field.type);
}

void AppendItems(arrow::ArrayBuilder& builder, const Json& array, const Field& member) {
  for (const Json& item : array.Items()) Append(builder, item, member.type);
}

void Append(arrow::ArrayBuilder& builder, const Json& value, const Type& type) {
  if (value.IsNull()) {
    Must(builder.AppendNull());
  } else if (type.kind == TypeKind::kList) {
    auto& list = static_cast<arrow::ListBuilder&>(builder);
    Must(list.Append());
    AppendItems(*list.value_builder(), value, type.fields.at(0));
  } else if (type.kind == TypeKind::kMap) {
    auto& map = static_cast<arrow::MapBuilder&>(builder);
    Must(map.Append());
    AppendItems(*map.key_builder(), value.At("keys"), type.fields.at(0));
    AppendItems(*map.item_builder(), value.At("values"), type.fields.at(1));
  } else if (type.kind == TypeKind::kStruct) {
    Must(static_cast<arrow::StructBuilder&>(builder).Append());
    for (int index = 0; const Field& field : type.fields) {
      if (const auto member = value.Find(std::to_string(field.id.value))) {
        Append(*builder.child(index++), *member, field.type);
      } else {
        AppendDefault(*builder.child(index++), field);
      }
    }
  } else {
    Must(builder.AppendScalar(*ScalarOf(ReadSingleValue(value, type), type)));
  }
}

// Builders drop the ids of a map's key and value.
void RestoreType(arrow::ArrayData& column, const std::shared_ptr<arrow::DataType>& form) {
  column.type = form;
  for (int index = 0; const Column& child : column.child_data) RestoreType(*child, form->field(index++)->type());
}

Column Finish(arrow::ArrayBuilder& builder, const Type& type) {
  Column column = Must(builder.Finish())->data();
  RestoreType(*column, ToArrow(type));
  return column;
}

}  // namespace

Column RepeatValue(const Value& value, const Type& type, int64_t rows) {
  if (!IsNull(value)) return Must(arrow::MakeArrayFromScalar(*ScalarOf(value, type), rows))->data();
  // Unlike MakeArrayOfNull, a builder puts no nulls in a struct's required fields, which Parquet's writer would refuse.
  const std::unique_ptr<arrow::ArrayBuilder> builder = Must(arrow::MakeBuilder(ToArrow(type)));
  Must(builder->AppendNulls(rows));
  return Finish(*builder, type);
}

Column RepeatDefault(const Field& field, int64_t rows) {
  if (!field.initial_default) return RepeatValue({}, field.type, rows);
  const JsonDocument value(*field.initial_default);
  if (!field.type.IsNested()) return RepeatValue(ReadSingleValue(value.root(), field.type), field.type, rows);
  const std::unique_ptr<arrow::ArrayBuilder> builder = Must(arrow::MakeBuilder(ToArrow(field.type)));
  Append(*builder, value.root(), field.type);
  const Column one = Finish(*builder, field.type);
  const arrow::ArraySpan span(*one);
  for (int64_t row = 0; row < rows; ++row) Must(builder->AppendArraySlice(span, 0, 1));
  return Finish(*builder, field.type);
}

}  // namespace firn::iceberg
