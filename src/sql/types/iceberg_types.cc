#include <utility>

#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;
using Stored = iceberg::TypeKind;

std::optional<Type> NestedFromIceberg(TypeKind kind, const iceberg::Type& type) {
  Type nested = Type::Of(kind);
  for (const iceberg::Field& field : type.fields) {
    const std::optional<Type> child = FromIceberg(field.type);
    if (!child) return std::nullopt;
    nested.children.push_back(child->Named(kind == kRow ? field.name : ""));
  }
  if (nested.children.empty()) return std::nullopt;
  return nested;
}

iceberg::Field FieldOf(std::string name, const Type& type, Position at, bool required = false) {
  if (name.empty()) Refuse("NOT_SUPPORTED", at, "A row's fields need names to be stored");
  return {.name = std::move(name), .type = ToIceberg(type, at), .required = required};
}

}  // namespace

std::optional<Type> FromIceberg(const iceberg::Type& type) {
  switch (type.kind) {
    case Stored::kUnknown:
      return Type();
    case Stored::kBoolean:
      return Type::Boolean();
    case Stored::kInt:
      return Type::Integer();
    case Stored::kLong:
      return Type::Bigint();
    case Stored::kFloat:
      return Type::Of(kReal);
    case Stored::kDouble:
      return Type::Double();
    case Stored::kDecimal:
      return Type::Decimal(type.precision, type.scale);
    case Stored::kDate:
      return Type::Date();
    case Stored::kTime:
      return Type::Time(kMicroDigits);
    case Stored::kTimestamp:
      return Type::Timestamp(kMicroDigits);
    case Stored::kTimestampTz:
      return Type::TimestampTz(kMicroDigits);
    case Stored::kTimestampNs:
      return Type::Timestamp(kNanoDigits);
    case Stored::kTimestampTzNs:
      return Type::TimestampTz(kNanoDigits);
    case Stored::kString:
      return Type::Varchar();
    case Stored::kUuid:
      return Type::Of(kUuid);
    case Stored::kFixed:
    case Stored::kBinary:
    case Stored::kGeometry:
    case Stored::kGeography:
      return Type::Of(kVarbinary);
    case Stored::kStruct:
      return NestedFromIceberg(kRow, type);
    case Stored::kList:
      return NestedFromIceberg(kArray, type);
    case Stored::kMap:
      return NestedFromIceberg(kMap, type);
    case Stored::kVariant:
      break;
  }
  return std::nullopt;
}

iceberg::Type ToIceberg(const Type& type, Position at) {
  const bool nanos = type.precision > kMicroDigits;
  switch (type.kind) {
    case kBoolean:
      return {.kind = Stored::kBoolean};
    case kTinyint:
    case kSmallint:
    case kInteger:
      return {.kind = Stored::kInt};
    case kBigint:
      return {.kind = Stored::kLong};
    case kDecimal:
      return {.kind = Stored::kDecimal, .precision = type.precision, .scale = type.scale};
    case kReal:
      return {.kind = Stored::kFloat};
    case kDouble:
      return {.kind = Stored::kDouble};
    case kVarchar:
      return {.kind = Stored::kString};
    case kVarbinary:
      return {.kind = Stored::kBinary};
    case kUuid:
      return {.kind = Stored::kUuid};
    case kDate:
      return {.kind = Stored::kDate};
    case kTime:
      return {.kind = Stored::kTime};
    case kTimestamp:
      return {.kind = nanos ? Stored::kTimestampNs : Stored::kTimestamp};
    case kTimestampTz:
      return {.kind = nanos ? Stored::kTimestampTzNs : Stored::kTimestampTz};
    case kArray:
      return {.kind = Stored::kList, .fields = {FieldOf("element", type.children[0], at)}};
    case kMap:
      return {.kind = Stored::kMap,
              .fields = {FieldOf("key", type.children[0], at, true), FieldOf("value", type.children[1], at)}};
    case kRow: {
      iceberg::Type stored{.kind = Stored::kStruct};
      for (const Type& field : type.children) stored.fields.push_back(FieldOf(field.field, field, at));
      return stored;
    }
    default:
      Refuse("NOT_SUPPORTED", at, "Type not supported for Iceberg: {}", type.Name());
  }
}

}  // namespace firn::sql
