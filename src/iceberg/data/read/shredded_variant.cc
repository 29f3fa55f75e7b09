#include "iceberg/data/read/shredded_variant.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "iceberg/codec/variant_layout.h"
#include "iceberg/data/arrow_result.h"

namespace firn::iceberg {
namespace {

using Form = arrow::Type;
using variant::BasicType;

// The type ids of the encoding's primitives.
enum class Primitive {
  kNull,
  kTrue,
  kFalse,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kDouble,
  kDecimal4,
  kDecimal8,
  kDecimal16,
  kDate,
  kTimestampTz,
  kTimestamp,
  kFloat,
  kBinary,
  kString,
  kTime,
  kTimestampTzNs,
  kTimestampNs,
  kUuid,
};

[[noreturn]] void Refuse(const arrow::DataType& stored) { FailToConvert(stored, {.kind = TypeKind::kVariant}); }

// For the forms whose bytes Arrow and the encoding agree on.
Primitive PrimitiveOf(const arrow::DataType& stored) {
  using enum Primitive;
  static const std::vector<std::pair<std::shared_ptr<arrow::DataType>, Primitive>> forms = {
      {arrow::int8(), kInt8},
      {arrow::int16(), kInt16},
      {arrow::int32(), kInt32},
      {arrow::int64(), kInt64},
      {arrow::float32(), kFloat},
      {arrow::float64(), kDouble},
      {arrow::date32(), kDate},
      {arrow::time64(arrow::TimeUnit::MICRO), kTime},
      {arrow::timestamp(arrow::TimeUnit::MICRO), kTimestamp},
      {arrow::timestamp(arrow::TimeUnit::MICRO, "UTC"), kTimestampTz},
      {arrow::timestamp(arrow::TimeUnit::NANO), kTimestampNs},
      {arrow::timestamp(arrow::TimeUnit::NANO, "UTC"), kTimestampTzNs},
      {arrow::fixed_size_binary(16), kUuid},
  };
  for (const auto& [form, primitive] : forms) {
    if (form->id() == stored.id() && form->Equals(stored)) return primitive;
  }
  Refuse(stored);
}

void AppendHeader(std::string& out, Primitive type) {
  variant::AppendUnsigned(out, static_cast<uint64_t>(type) << 2, 1);
}

std::string_view FixedBytes(const arrow::Array& values, int64_t row) {
  const int64_t width = values.type()->byte_width();
  return {values.data()->GetValues<char>(1, (values.offset() + row) * width), static_cast<size_t>(width)};
}

void AppendPrimitive(std::string& out, const arrow::Array& values, int64_t row) {
  using enum Primitive;
  const Form::type form = values.type_id();
  if (form == Form::BOOL) {
    AppendHeader(out, static_cast<const arrow::BooleanArray&>(values).Value(row) ? kTrue : kFalse);
  } else if (form == Form::STRING || form == Form::BINARY) {
    const std::string_view bytes = static_cast<const arrow::BinaryArray&>(values).GetView(row);
    AppendHeader(out, form == Form::STRING ? kString : kBinary);
    variant::AppendUnsigned(out, bytes.size(), 4);
    out += bytes;
  } else if (form == Form::DECIMAL128) {
    const auto& type = static_cast<const arrow::DecimalType&>(*values.type());
    const int doublings = (type.precision() > 9 ? 1 : 0) + (type.precision() > 18 ? 1 : 0);
    AppendHeader(out, std::array{kDecimal4, kDecimal8, kDecimal16}.at(doublings));
    variant::AppendUnsigned(out, type.scale(), 1);
    out += FixedBytes(values, row).substr(0, size_t{4} << doublings);
  } else {
    AppendHeader(out, PrimitiveOf(*values.type()));
    out += FixedBytes(values, row);
  }
}

// Null if the struct has no such child.
std::shared_ptr<arrow::BinaryArray> BinaryChild(const arrow::StructArray& group, const std::string& name) {
  const std::shared_ptr<arrow::Array> child = group.GetFieldByName(name);
  if (!child) return nullptr;
  return std::make_shared<arrow::BinaryArray>(ConvertPrimitive(child->data(), {.kind = TypeKind::kBinary}));
}

// A struct of "value" and "typed_value", either of which may be left out: the variant, or a field or element of it.
struct Group {
  Group(std::string field_name, const arrow::Array& stored) : name(std::move(field_name)) {
    if (stored.type_id() != Form::STRUCT) Refuse(*stored.type());
    const arrow::StructArray parts(stored.data());
    value = BinaryChild(parts, "value");
    typed = parts.GetFieldByName("typed_value");
    if (typed && typed->type_id() == Form::LIST) {
      children.emplace_back("", *static_cast<const arrow::ListArray&>(*typed).values());
    } else if (typed && typed->type_id() == Form::STRUCT) {
      for (int i = 0; i < typed->num_fields(); ++i) {
        children.emplace_back(typed->type()->field(i)->name(),
                              *static_cast<const arrow::StructArray&>(*typed).field(i));
      }
    }
  }

  bool HasValue(int64_t row) const { return value && value->IsValid(row); }
  bool HasTyped(int64_t row) const { return typed && typed->IsValid(row); }

  std::string name;
  std::shared_ptr<arrow::BinaryArray> value;
  std::shared_ptr<arrow::Array> typed;
  std::vector<Group> children;  // An object's fields, or an array's element.
};

// Encodes the rows that have one metadata.
class Encoder {
 public:
  explicit Encoder(std::string_view metadata) : dictionary_(metadata) {
    for (uint64_t id = 0; id < dictionary_.size(); ++id) ids_.emplace(dictionary_.NameOf(id), id);
  }

  void Append(std::string& out, const Group& group, int64_t row) const {
    if (!group.HasTyped(row)) {
      if (!group.HasValue(row)) AppendHeader(out, Primitive::kNull);
      if (group.HasValue(row)) out += group.value->GetView(row);
    } else if (group.typed->type_id() == Form::STRUCT) {
      AppendObject(out, group, row);
    } else if (group.HasValue(row)) {
      variant::Damaged("is both shredded and not");
    } else if (group.typed->type_id() == Form::LIST) {
      AppendArray(out, group, row);
    } else {
      AppendPrimitive(out, *group.typed, row);
    }
  }

 private:
  void AppendArray(std::string& out, const Group& group, int64_t row) const {
    const auto& lists = static_cast<const arrow::ListArray&>(*group.typed);
    std::vector<variant::Item> items;
    std::string values;
    for (int64_t element = lists.value_offset(row); element < lists.value_offset(row + 1); ++element) {
      items.push_back({.offset = values.size()});
      Append(values, group.children.front(), element);
    }
    variant::AppendContainer(out, BasicType::kArray, items, values);
  }

  // The fields that were not shredded keep their bytes and offsets, and the others follow.
  void AppendObject(std::string& out, const Group& group, int64_t row) const {
    std::vector<variant::Item> items;
    std::string values;
    if (group.HasValue(row)) {
      const std::string_view value = group.value->GetView(row);
      if (variant::BasicTypeOf(value) != BasicType::kObject) variant::Damaged("has shredded fields but is no object");
      const variant::Container others(value);
      for (uint64_t i = 0; i < others.size(); ++i) items.push_back(others[i]);
      values = others.values();
    }
    for (const Group& field : group.children) {
      if (!field.HasValue(row) && !field.HasTyped(row)) continue;
      const auto id = ids_.find(field.name);
      if (id == ids_.end()) variant::Damaged("has a shredded field that its metadata does not name");
      items.push_back({id->second, values.size()});
      Append(values, field, row);
    }
    const auto name = [&](const variant::Item& item) { return dictionary_.NameOf(item.id); };
    std::ranges::sort(items, {}, name);
    if (std::ranges::adjacent_find(items, {}, name) != items.end()) variant::Damaged("has a field twice");
    variant::AppendContainer(out, BasicType::kObject, items, values);
  }

  variant::Dictionary dictionary_;
  std::unordered_map<std::string_view, uint64_t> ids_;
};

}  // namespace

Column Unshred(const Column& variant) {
  const arrow::StructArray rows(variant);
  const Group root("", rows);
  const std::shared_ptr<arrow::BinaryArray> metadata = BinaryChild(rows, "metadata");
  if (!metadata) Refuse(*rows.type());

  arrow::BinaryBuilder values;
  Must(values.AppendEmptyValues(rows.offset()));
  std::optional<Encoder> encoder;
  std::string_view encoder_metadata;
  std::string value;
  for (int64_t row = 0; row < rows.length(); ++row) {
    value.clear();
    if (rows.IsValid(row)) {
      if (!encoder || metadata->GetView(row) != encoder_metadata) {
        encoder_metadata = metadata->GetView(row);
        encoder.emplace(encoder_metadata);
      }
      encoder->Append(value, root, row);
    }
    Must(values.Append(value), Code::kCorrupt);
  }
  return Must(values.Finish())->data();
}

}  // namespace firn::iceberg
