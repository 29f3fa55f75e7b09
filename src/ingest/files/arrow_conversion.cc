#include "ingest/files/arrow_conversion.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/datum.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "iceberg/data/arrow_result.h"
#include "iceberg/data/arrow_types.h"
#include "ingest/files/column_builder.h"

namespace firn::ingest {
namespace {

using iceberg::Field;
using iceberg::Must;
using iceberg::Type;
using enum iceberg::TypeKind;
using ArrowType = std::shared_ptr<arrow::DataType>;
using Data = std::shared_ptr<arrow::ArrayData>;

// Without the wrappings and wider offsets that only say how a writer held the values in memory.
ArrowType Plain(const ArrowType& type) {
  switch (type->id()) {
    case arrow::Type::DICTIONARY:
      return Plain(static_cast<const arrow::DictionaryType&>(*type).value_type());
    case arrow::Type::EXTENSION:
      return Plain(static_cast<const arrow::ExtensionType&>(*type).storage_type());
    case arrow::Type::LARGE_STRING:
    case arrow::Type::STRING_VIEW:
      return arrow::utf8();
    case arrow::Type::LARGE_BINARY:
    case arrow::Type::BINARY_VIEW:
      return arrow::binary();
    case arrow::Type::LARGE_LIST:
    case arrow::Type::FIXED_SIZE_LIST:
      return arrow::list(type->field(0));
    default:
      return type;
  }
}

std::optional<Type> IcebergType(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::UINT64) return Type{kDecimal, 20};
  if (arrow::is_integer(id)) return Type{id == arrow::Type::INT64 || id == arrow::Type::UINT32 ? kLong : kInt};
  if (arrow::is_floating(id)) return Type{id == arrow::Type::DOUBLE ? kDouble : kFloat};
  if (arrow::is_decimal(id)) {
    const auto& decimal = static_cast<const arrow::DecimalType&>(type);
    if (decimal.scale() < 0 || decimal.scale() > 38) return std::nullopt;
    return Type{kDecimal, std::clamp(decimal.precision(), decimal.scale(), 38), decimal.scale()};
  }
  switch (id) {
    case arrow::Type::BOOL:
      return Type{kBoolean};
    case arrow::Type::DATE32:
    case arrow::Type::DATE64:
      return Type{kDate};
    case arrow::Type::TIME32:
    case arrow::Type::TIME64:
      return Type{kTime};
    case arrow::Type::TIMESTAMP:
      return Type{static_cast<const arrow::TimestampType&>(type).timezone().empty() ? kTimestamp : kTimestampTz};
    case arrow::Type::STRING:
      return Type{kString};
    case arrow::Type::BINARY:
      return Type{kBinary};
    case arrow::Type::FIXED_SIZE_BINARY:
      return Type{.kind = kFixed, .length = type.byte_width()};
    default:
      return std::nullopt;
  }
}

// Whether Arrow's checked cast refuses all that would change. Other pairs go by way of text.
bool CastsExactly(const Type& from, const Type& to) {
  const auto is_bytes = [](const Type& type) {
    return type.kind == kBinary || type.kind == kFixed || type.kind == kUuid || type.IsGeospatial();
  };
  return (from.kind == to.kind) || (is_bytes(from) && is_bytes(to)) || (from.kind == kInt && to.kind == kLong) ||
         (from.kind == kLong && to.kind == kInt) || (from.kind == kFloat && to.kind == kDouble) ||
         (from.kind == kTimestamp && to.kind == kTimestampNs) ||
         (from.kind == kTimestampTz && to.kind == kTimestampTzNs);
}

Data Cast(const Data& data, const ArrowType& type) {
  return Must(arrow::compute::Cast(data, type), Code::kInvalid).array();
}

Data Unwrap(Data data) {
  const ArrowType plain = Plain(data->type);
  if (data->type->id() == arrow::Type::EXTENSION) {
    data = data->Copy();
    data->type = static_cast<const arrow::ExtensionType&>(*data->type).storage_type();
  }
  return data->type == plain ? data : Cast(data, plain);
}

Data Repeat(const Field& field, int64_t length, void (ColumnBuilder::*append)()) {
  ColumnBuilder builder(field);
  while (builder.length() < length) (builder.*append)();
  return builder.Finish();
}

// Keeps track of the value in hand, so that a failure can name it.
class Conformer {
 public:
  // `parent` is the struct that holds the values, if one does.
  Data Convert(const Data& given, const Binding& binding, const Field& field, const arrow::ArrayData* parent) {
    index_ = 0;
    if (given->type->id() == arrow::Type::NA) return Repeat(field, given->length, &ColumnBuilder::AppendNull);
    Data data = Unwrap(given);
    if (field.required && data->GetNullCount() > 0) RefuseNulls(*data, field, parent);
    const arrow::Type::type id = data->type->id();
    const iceberg::TypeKind kind = field.type.kind;
    if (id == arrow::Type::STRUCT && kind == kStruct) return ConvertStruct(*data, binding, field.type);
    if ((id == arrow::Type::LIST && kind == kList) || (id == arrow::Type::MAP && kind == kMap)) {
      return ConvertCollection(*data, binding, field.type);
    }
    const ArrowType wanted = iceberg::ToArrow(field.type);
    if (data->type->Equals(*wanted)) return data;
    const std::optional<Type> from = IcebergType(*data->type);
    if (from && CastsExactly(*from, field.type)) return CastEach(data, field.type);
    if (field.type.IsNested() || arrow::is_nested(id) || (from && from->kind == kTimestampTz)) {
      Fail(Code::kInvalid, "{} cannot be loaded into a {} column", data->type->ToString(), field.type.Name());
    }
    return ConvertAsText(data, binding.spelling, field);
  }

  std::string Describe(int64_t rows_before) const {
    return fmt::format("row {}, column {}", rows_before + index_ + 1, Quoted(Join(path_, ".")));
  }

 private:
  void RefuseNulls(const arrow::ArrayData& data, const Field& field, const arrow::ArrayData* parent) {
    for (index_ = 0; index_ < data.length; ++index_) {
      if (data.IsNull(index_) && (parent == nullptr || parent->IsValid(index_))) ColumnBuilder(field).AppendNull();
    }
  }

  // The reader's arrays are never slices, so a child's positions are its struct's.
  Data ConvertStruct(const arrow::ArrayData& data, const Binding& binding, const Type& type) {
    FIRN_CHECK(data.offset == 0);
    arrow::ArrayDataVector children(type.fields.size());
    for (size_t i = 0; i < binding.children.size(); ++i) {
      const Binding& child = binding.children[i];
      if (!child.IsStored()) continue;
      path_.push_back(child.name);
      children[child.field] = Convert(data.child_data[i], child, type.fields[child.field], &data);
      path_.pop_back();
    }
    index_ = 0;
    for (const size_t field : binding.absent) {
      children[field] = Repeat(type.fields[field], data.length, &ColumnBuilder::AppendDefault);
    }
    return arrow::ArrayData::Make(iceberg::ToArrow(type), data.length, data.buffers, children);
  }

  Data ConvertCollection(const arrow::ArrayData& data, const Binding& binding, const Type& type) {
    arrow::ArrayDataVector items = type.kind == kMap ? data.child_data[0]->child_data : data.child_data;
    try {
      for (size_t i = 0; i < items.size(); ++i)
        items[i] = Convert(items[i], binding.children[i], type.fields[i], nullptr);
    } catch (const Error&) {
      const auto* ends = data.GetValues<int32_t>(1) + 1;
      index_ = std::upper_bound(ends, ends + data.length, index_) - ends;
      throw;
    }
    const Data result = data.Copy();
    result->type = iceberg::ToArrow(type);
    if (type.kind == kMap)
      items = {arrow::ArrayData::Make(result->type->field(0)->type(), items[0]->length, {nullptr}, items, 0)};
    result->child_data = std::move(items);
    return result;
  }

  Data CastEach(const Data& data, const Type& type) {
    const ArrowType wanted = iceberg::ToArrow(type);
    const arrow::Result<arrow::Datum> cast = arrow::compute::Cast(data, wanted);
    if (cast.ok()) return cast->array();
    for (index_ = 0; index_ + 1 < data->length; ++index_) {
      if (!arrow::compute::Cast(data->Slice(index_, 1), wanted).ok()) break;
    }
    Fail(Code::kInvalid, "the value does not fit the type {} exactly{}: {}", type.Name(),
         type.IsTimestamp() ? " (for nanoseconds, see --type)" : "", cast.status().message());
  }

  Data ConvertAsText(const Data& data, Spelling spelling, const Field& field) {
    const DecimalMark given = data->type->id() == arrow::Type::STRING ? spelling.mark : DecimalMark::kPoint;
    const arrow::StringArray texts(Cast(data, arrow::utf8()));
    Field nullable = field;  // Its nulls have been checked against the parent's.
    nullable.required = false;
    ColumnBuilder builder(nullable);
    for (index_ = 0; index_ < texts.length(); ++index_) {
      const std::string_view text = texts.GetView(index_);
      // Strings are not surveyed, so only the user can say what a comma means.
      spelling.mark =
          given == DecimalMark::kUnknown && text.find(',') == std::string_view::npos ? DecimalMark::kPoint : given;
      texts.IsNull(index_) ? builder.AppendNull() : builder.AppendText(text, spelling);
    }
    return builder.Finish();
  }

  int64_t index_ = 0;
  std::vector<std::string> path_;
};

}  // namespace

Shape ShapeOf(const arrow::Field& field) {
  Shape shape{field.name()};
  const ArrowType type = Plain(field.type());
  if (type->id() == arrow::Type::STRUCT) {
    ++shape.counts[Shape::kObject];
    for (const auto& member : type->fields()) shape.members.push_back(ShapeOf(*member));
  } else if (type->id() == arrow::Type::MAP) {
    ++shape.counts[Shape::kMap];
    for (const auto& item : type->field(0)->type()->fields()) shape.items.push_back(ShapeOf(*item));
  } else if (type->id() == arrow::Type::LIST) {
    ++shape.counts[Shape::kList];
    shape.items.push_back(ShapeOf(*type->field(0)));
  } else if (type->id() != arrow::Type::NA) {
    ++shape.counts[Shape::kTyped];
    const bool is_uuid = field.type()->id() == arrow::Type::EXTENSION &&
                         static_cast<const arrow::ExtensionType&>(*field.type()).extension_name() == "arrow.uuid";
    shape.declared = is_uuid ? Type{kUuid} : IcebergType(*type);
  }
  return shape;
}

iceberg::Batch Conform(const iceberg::Batch& batch, const Binding& binding, const Field& row, int64_t rows_before) {
  Conformer conformer;
  try {
    const Data rows = conformer.Convert(Must(batch->ToStructArray())->data(), binding, row, nullptr);
    return arrow::RecordBatch::Make(arrow::schema(rows->type->fields()), rows->length, rows->child_data);
  } catch (const Error& error) {
    throw error.Within(conformer.Describe(rows_before), Code::kInvalid);
  }
}

}  // namespace firn::ingest
