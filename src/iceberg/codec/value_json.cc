#include "iceberg/codec/value_json.h"

#include <algorithm>

#include "platform/base/encoding.h"
#include "platform/base/random.h"

namespace firn::iceberg {
namespace {

// In the pattern, 9 stands for any digit.
bool StartsLike(std::string_view text, std::string_view pattern) {
  return std::ranges::equal(text.substr(0, pattern.size()), pattern,
                            [](char c, char wanted) { return wanted == '9' ? c >= '0' && c <= '9' : c == wanted; });
}

bool IsTextOf(std::string_view text, const Type& type) {
  if (type.IsTimestamp()) return StartsLike(text, "9999-99-99T99:99");
  switch (type.kind) {
    case TypeKind::kString:
      return true;
    case TypeKind::kDecimal:
      return !text.empty() && HasOnly(text, "0123456789+-.eE");
    case TypeKind::kDate:
      return text.size() == 10 && StartsLike(text, "9999-99-99");
    case TypeKind::kTime:
      return StartsLike(text, "99:99");
    case TypeKind::kUuid:
      return IsUuid(text);
    case TypeKind::kFixed:
      return text.size() == 2 * static_cast<size_t>(type.length) && FromHex(text);
    case TypeKind::kBinary:
      return FromHex(text).has_value();
    default:
      return false;
  }
}

void CheckItems(const Json& array, const Field& member) {
  for (const Json& item : array.Items()) CheckSingleValue(item, member.type);
}

}  // namespace

void CheckSingleValue(const Json& value, const Type& type) {
  if (value.IsNull()) return;
  if (type.kind == TypeKind::kBoolean) {
    value.As<bool>();
  } else if (type.kind == TypeKind::kInt) {
    value.As<int32_t>();
  } else if (type.kind == TypeKind::kLong) {
    value.As<int64_t>();
  } else if (type.IsFloatingPoint()) {
    value.As<double>();
  } else if (type.kind == TypeKind::kList) {
    CheckItems(value, type.fields.at(0));
  } else if (type.kind == TypeKind::kMap) {
    CheckItems(value.At("keys"), type.fields.at(0));
    CheckItems(value.At("values"), type.fields.at(1));
  } else if (type.kind == TypeKind::kStruct) {
    for (const Field& field : type.fields) {
      if (const auto member = value.Find(std::to_string(field.id.value))) CheckSingleValue(*member, field.type);
    }
  } else if (!value.IsString() || !IsTextOf(value.As<std::string_view>(), type)) {
    value.Reject("is not a value of type " + type.Name());
  }
}

}  // namespace firn::iceberg
