#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/syntax/refusal.h"

namespace firn::sql {

struct TypeName;

// Numbers are in the order in which they widen.
enum class TypeKind {
  kUnknown,  // Of a bare NULL.
  kBoolean,
  kTinyint,
  kSmallint,
  kInteger,
  kBigint,
  kDecimal,
  kReal,
  kDouble,
  kVarchar,
  kVarbinary,
  kJson,
  kUuid,
  kDate,
  kTime,
  kTimestamp,
  kTimestampTz,
  kIntervalDay,    // interval day to second
  kIntervalMonth,  // interval year to month
  kArray,
  kMap,
  kRow,
};

inline constexpr int kUnbounded = 2147483647;  // The length of a plain varchar.
inline constexpr int kMaxDecimalDigits = 38;
inline constexpr int kMicroDigits = 6;
inline constexpr int kNanoDigits = 9;
inline constexpr std::string_view kUtc = "UTC";

// One of Trino's types.
struct Type {
  TypeKind kind = TypeKind::kUnknown;
  int precision = 0;  // A decimal's digits, a varchar's length, or the digits of a fraction of a second.
  int scale = 0;      // Of a decimal.
  // Trino keeps a zone in each zoned timestamp; here all values of an expression share one, such as "Asia/Tokyo" or
  // "+09:00". Empty where they do not: such values can be compared and stored, but not shown. See ZoneOf.
  std::string zone;
  std::vector<Type> children;  // An array's element; a map's key and value; a row's fields.
  std::string field;           // Its name as a row's field, or empty. Not part of the type itself.

  static Type Of(TypeKind kind);  // For a kind that has no parameters.
  static Type Boolean() { return Of(TypeKind::kBoolean); }
  static Type Integer() { return Of(TypeKind::kInteger); }
  static Type Bigint() { return Of(TypeKind::kBigint); }
  static Type Double() { return Of(TypeKind::kDouble); }
  static Type Date() { return Of(TypeKind::kDate); }
  static Type Decimal(int precision, int scale);
  static Type Varchar(int length = kUnbounded);
  static Type Time(int precision);
  static Type Timestamp(int precision);
  static Type TimestampTz(int precision, std::string_view zone = kUtc);
  static Type Array(Type element);
  static Type Map(Type key, Type value);
  static Type Row(std::vector<Type> fields);

  // The same type as a row's field of that name.
  Type Named(std::string name) const;

  bool Is(TypeKind other) const { return kind == other; }
  bool IsIntegral() const { return kind >= TypeKind::kTinyint && kind <= TypeKind::kBigint; }
  bool IsFloating() const { return kind == TypeKind::kReal || kind == TypeKind::kDouble; }
  bool IsNumeric() const { return kind >= TypeKind::kTinyint && kind <= TypeKind::kDouble; }
  bool IsTimestamp() const { return kind == TypeKind::kTimestamp || kind == TypeKind::kTimestampTz; }
  bool IsInterval() const { return kind == TypeKind::kIntervalDay || kind == TypeKind::kIntervalMonth; }
  bool IsNested() const { return kind >= TypeKind::kArray; }
  bool IsOrderable() const;
  // Whether it, or a type within it, is of that kind.
  bool Contains(TypeKind other) const;

  // As Trino spells it: "decimal(5,2)", "row(a integer, varchar(3))", "timestamp(3) with time zone".
  std::string Name() const;
  // Without parameters: "decimal", "row", "timestamp with time zone".
  std::string_view BaseName() const;

  bool operator==(const Type& other) const;
};

// Knows Hive's names (string, int, float, binary) too. A bare timestamp or time has precision 3.
Type ResolveType(const TypeName& name, std::string_view error_if_unknown = "TYPE_NOT_FOUND");

// The zone of a zoned timestamp. Refuses one whose values have different zones.
const std::string& ZoneOf(const Type& type, Position at);

// The narrowest type to which both convert implicitly.
std::optional<Type> CommonType(const Type& a, const Type& b);
bool CanCoerce(const Type& from, const Type& to);

// The narrowest decimal that holds every value of an integral or decimal type.
Type AsDecimal(const Type& exact);

}  // namespace firn::sql
