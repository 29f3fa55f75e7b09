#include "iceberg/codec/value_json.h"

#include <cmath>
#include <limits>

#include "iceberg/model/value_text.h"

namespace firn::iceberg {
namespace {

std::optional<Value> NearestFloat(double real) {
  static_assert(std::numeric_limits<float>::is_iec559, "a number past the range must round to infinity");
  const auto nearest = static_cast<float>(real);
  return std::isfinite(nearest) ? std::optional<Value>(double{nearest}) : std::nullopt;
}

std::optional<Value> ReadPrimitive(const Json& value, const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return value.As<bool>();
    case TypeKind::kInt:
      return int64_t{value.As<int32_t>()};
    case TypeKind::kLong:
      return value.As<int64_t>();
    case TypeKind::kFloat:
      return NearestFloat(value.As<double>());
    case TypeKind::kDouble:
      return value.As<double>();
    default:
      return value.IsString() ? ParseValue(value.As<std::string_view>(), type) : std::nullopt;
  }
}

size_t CheckItems(const Json& array, const Field& member) {
  const std::vector<Json> items = array.Items();
  for (const Json& item : items) {
    if (member.required && item.IsNull()) item.Reject("cannot be null");
    CheckSingleValue(item, member.type);
  }
  return items.size();
}

}  // namespace

Value ReadSingleValue(const Json& value, const Type& type) {
  if (value.IsNull()) return {};
  std::optional<Value> read = ReadPrimitive(value, type);
  if (!read) value.Reject("is not a value of type " + type.Name());
  return std::move(*read);
}

void CheckSingleValue(const Json& value, const Type& type) {
  if (value.IsNull()) return;
  if (type.kind == TypeKind::kList) {
    CheckItems(value, type.fields.at(0));
  } else if (type.kind == TypeKind::kMap) {
    const size_t keys = CheckItems(value.At("keys"), type.fields.at(0));
    if (CheckItems(value.At("values"), type.fields.at(1)) != keys) value.Reject("must have as many keys as values");
  } else if (type.kind == TypeKind::kStruct) {
    if (!value.IsObject()) value.Reject("must be an object");
    for (const Field& field : type.fields) {
      if (const auto member = value.Find(std::to_string(field.id.value))) CheckSingleValue(*member, field.type);
    }
  } else {
    ReadSingleValue(value, type);
  }
}

}  // namespace firn::iceberg
