#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "iceberg/model/extras.h"
#include "iceberg/model/ids.h"

namespace firn::iceberg {

enum class TypeKind {
  kUnknown,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kDecimal,
  kDate,
  kTime,
  kTimestamp,
  kTimestampTz,
  kTimestampNs,
  kTimestampTzNs,
  kString,
  kUuid,
  kFixed,
  kBinary,
  kGeometry,
  kGeography,
  kVariant,
  kStruct,
  kList,
  kMap,
};

struct Field;

struct Type {
  TypeKind kind = TypeKind::kUnknown;
  int precision = 0;          // Of a decimal.
  int scale = 0;              // Of a decimal.
  int length = 0;             // Of a fixed.
  std::string geo_arguments;  // What stands in the brackets of a geometry or geography.
  std::vector<Field> fields;  // A struct's fields; a list's "element"; a map's "key" and "value".
  Extras extras;

  // Reads the name of a type that has no fields, such as "decimal(9, 2)". Fails with kInvalid.
  static Type Parse(std::string_view name);
  // For a nested type, only "struct", "list" or "map".
  std::string Name() const;

  bool IsNested() const { return kind >= TypeKind::kStruct; }
  bool IsTimestamp() const { return kind >= TypeKind::kTimestamp && kind <= TypeKind::kTimestampTzNs; }
  bool IsGeospatial() const { return kind == TypeKind::kGeometry || kind == TypeKind::kGeography; }
  bool IsFloatingPoint() const { return kind == TypeKind::kFloat || kind == TypeKind::kDouble; }
  int FirstFormatVersion() const;

  bool operator==(const Type&) const;
};

struct Field {
  FieldId id;
  std::string name;
  Type type;
  bool required = false;
  std::optional<std::string> doc;
  // In the specification's JSON form for single values.
  std::optional<std::string> initial_default;
  std::optional<std::string> write_default;
  Extras extras;

  bool operator==(const Field&) const = default;
};

}  // namespace firn::iceberg
