#include "sql/types/type.h"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/base/text.h"
#include "sql/syntax/tree.h"

namespace firn::sql {
namespace {

using enum TypeKind;

// In the order of TypeKind.
constexpr std::array<std::string_view, 22> kBaseNames = {"unknown",
                                                         "boolean",
                                                         "tinyint",
                                                         "smallint",
                                                         "integer",
                                                         "bigint",
                                                         "decimal",
                                                         "real",
                                                         "double",
                                                         "varchar",
                                                         "varbinary",
                                                         "json",
                                                         "uuid",
                                                         "date",
                                                         "time",
                                                         "timestamp",
                                                         "timestamp with time zone",
                                                         "interval day to second",
                                                         "interval year to month",
                                                         "array",
                                                         "map",
                                                         "row"};

constexpr std::array<std::pair<std::string_view, TypeKind>, 4> kSynonyms = {
    {{"int", kInteger}, {"float", kReal}, {"string", kVarchar}, {"binary", kVarbinary}}};

constexpr std::array<std::string_view, 7> kUnsupported = {
    "char", "time with time zone", "ipaddress", "hyperloglog", "qdigest", "tdigest", "geometry"};

std::optional<TypeKind> KindNamed(std::string_view name) {
  for (const auto& [synonym, kind] : kSynonyms) {
    if (name == synonym) return kind;
  }
  const auto* found = std::ranges::find(kBaseNames, name);
  if (found == kBaseNames.end()) return std::nullopt;
  return static_cast<TypeKind>(found - kBaseNames.begin());
}

bool HasShapeOf(const TypeName& name, TypeKind kind) {
  if (kind >= kArray) {
    const size_t count = name.arguments.size();
    return name.numbers.empty() && (kind == kRow ? count > 0 : count == (kind == kMap ? 2 : 1));
  }
  const bool has_precision = kind == kVarchar || (kind >= kTime && kind <= kTimestampTz);
  return name.arguments.empty() && name.numbers.size() <= (kind == kDecimal ? 2 : has_precision ? 1 : 0);
}

int NumberOf(const TypeName& name, size_t index, int fallback, int least, int most, std::string_view error) {
  if (index >= name.numbers.size()) return fallback;
  const int64_t number = name.numbers[index];
  if (number < least || number > most) {
    Refuse(error, name.at, "Type {} takes a number from {} to {}, not {}", name.name, least, most, number);
  }
  return static_cast<int>(number);
}

}  // namespace

Type Type::Of(TypeKind kind) { return {.kind = kind}; }
Type Type::Decimal(int precision, int scale) { return {.kind = kDecimal, .precision = precision, .scale = scale}; }
Type Type::Varchar(int length) { return {.kind = kVarchar, .precision = length}; }
Type Type::Time(int precision) { return {.kind = kTime, .precision = precision}; }
Type Type::Timestamp(int precision) { return {.kind = kTimestamp, .precision = precision}; }
Type Type::TimestampTz(int precision, std::string_view zone) {
  return {.kind = kTimestampTz, .precision = precision, .zone = std::string(zone)};
}
Type Type::Array(Type element) {
  element.field.clear();
  return {.kind = kArray, .children = {std::move(element)}};
}
Type Type::Map(Type key, Type value) {
  key.field.clear();
  value.field.clear();
  return {.kind = kMap, .children = {std::move(key), std::move(value)}};
}
Type Type::Row(std::vector<Type> fields) { return {.kind = kRow, .children = std::move(fields)}; }

Type Type::Named(std::string name) const {
  Type named = *this;
  named.field = std::move(name);
  return named;
}

bool Type::IsOrderable() const { return !Contains(kMap) && !Contains(kJson); }

bool Type::Contains(TypeKind other) const {
  return kind == other || std::ranges::any_of(children, [&](const Type& child) { return child.Contains(other); });
}

std::string_view Type::BaseName() const { return kBaseNames[static_cast<size_t>(kind)]; }

std::string Type::Name() const {
  if (kind == kDecimal) return fmt::format("decimal({},{})", precision, scale);
  if (kind == kTimestampTz) return fmt::format("timestamp({}) with time zone", precision);
  if (kind == kTime || kind == kTimestamp || (kind == kVarchar && precision != kUnbounded)) {
    return fmt::format("{}({})", BaseName(), precision);
  }
  if (!IsNested()) return std::string(BaseName());
  std::vector<std::string> parts;
  parts.reserve(children.size());
  for (const Type& child : children) parts.push_back((child.field.empty() ? "" : child.field + " ") + child.Name());
  return fmt::format("{}({})", BaseName(), Join(parts, ", "));
}

bool Type::operator==(const Type& other) const {
  return kind == other.kind && precision == other.precision && scale == other.scale && zone == other.zone &&
         std::ranges::equal(children, other.children,
                            [](const Type& a, const Type& b) { return a.field == b.field && a == b; });
}

Type ResolveType(const TypeName& name, std::string_view error_if_unknown) {
  if (std::ranges::find(kUnsupported, name.name) != kUnsupported.end()) {
    Refuse("NOT_SUPPORTED", name.at, "The type {} is not supported", name.name);
  }
  const std::optional<TypeKind> kind = KindNamed(name.name);
  if (!kind || !HasShapeOf(name, *kind)) Refuse(error_if_unknown, name.at, "Unknown type: {}", Excerpt(name.name));
  Type type = Type::Of(*kind);
  if (kind == kDecimal) {
    type.precision = NumberOf(name, 0, kMaxDecimalDigits, 1, kMaxDecimalDigits, error_if_unknown);
    type.scale = NumberOf(name, 1, 0, 0, type.precision, error_if_unknown);
  } else if (kind == kVarchar) {
    type.precision = NumberOf(name, 0, kUnbounded, 0, kUnbounded, error_if_unknown);
  } else if (kind == kTime || type.IsTimestamp()) {
    type.precision = NumberOf(name, 0, 3, 0, kind == kTime ? kMicroDigits : kNanoDigits, "NOT_SUPPORTED");
  }
  if (kind == kTimestampTz) type.zone = kUtc;
  for (const TypeName& argument : name.arguments) {
    type.children.push_back(ResolveType(argument, error_if_unknown).Named(argument.field));
  }
  return type;
}

const std::string& ZoneOf(const Type& type, Position at) {
  if (type.zone.empty()) {
    Refuse("NOT_SUPPORTED", at, "Timestamps of different zones are mixed here; give them one with AT TIME ZONE");
  }
  return type.zone;
}

}  // namespace firn::sql
