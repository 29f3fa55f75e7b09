#include "iceberg/model/type.h"

#include <algorithm>
#include <array>

#include "platform/base/error.h"

namespace firn::iceberg {
namespace {

constexpr int kMaxDecimalPrecision = 38;

// In the order of TypeKind.
constexpr std::array<std::string_view, 23> kNames = {
    "unknown", "boolean",   "int",         "long",         "float",          "double", "decimal", "date",
    "time",    "timestamp", "timestamptz", "timestamp_ns", "timestamptz_ns", "string", "uuid",    "fixed",
    "binary",  "geometry",  "geography",   "variant",      "struct",         "list",   "map"};

std::optional<std::string_view> Inside(std::string_view text, char open, char close) {
  if (text.size() < 2 || text.front() != open || text.back() != close) return std::nullopt;
  return Trim(text.substr(1, text.size() - 2));
}

// Returns whether the brackets after the name are the ones that the type takes.
bool ReadArguments(Type& type, std::string_view brackets) {
  if (type.kind == TypeKind::kDecimal) {
    const auto [precision, scale] = SplitOnce(Inside(brackets, '(', ')').value_or(""), ',');
    type.precision = ParseInteger<int>(Trim(precision)).value_or(0);
    type.scale = ParseInteger<int>(Trim(scale)).value_or(-1);
    return type.precision >= 1 && type.precision <= kMaxDecimalPrecision && type.scale >= 0 &&
           type.scale <= type.precision;
  }
  if (type.kind == TypeKind::kFixed) {
    type.length = ParseInteger<int>(Inside(brackets, '[', ']').value_or("")).value_or(0);
    return type.length > 0;
  }
  if (type.IsGeospatial() && !brackets.empty()) {
    type.geo_arguments = Inside(brackets, '(', ')').value_or("");
    return !type.geo_arguments.empty();
  }
  return brackets.empty() && !type.IsNested();
}

}  // namespace

Type Type::Parse(std::string_view name) {
  const size_t bracket = std::min(name.find_first_of("(["), name.size());
  const auto* const known = std::ranges::find(kNames, AsciiLower(Trim(name.substr(0, bracket))));
  Type type{.kind = static_cast<TypeKind>(known - kNames.begin())};
  if (known == kNames.end() || !ReadArguments(type, Trim(name.substr(bracket)))) {
    Fail(Code::kInvalid,
         "\"{}\" is not a primitive Iceberg type; these include int, long, double, decimal(P,S) with S <= P <= 38, "
         "boolean, string, date, timestamp, timestamptz, uuid, fixed[L] and binary",
         Excerpt(name));
  }
  return type;
}

std::string Type::Name() const {
  const std::string_view name = kNames.at(static_cast<size_t>(kind));
  if (kind == TypeKind::kDecimal) return fmt::format("{}({}, {})", name, precision, scale);
  if (kind == TypeKind::kFixed) return fmt::format("{}[{}]", name, length);
  if (!geo_arguments.empty()) return fmt::format("{}({})", name, geo_arguments);
  return std::string(name);
}

int Type::FirstFormatVersion() const {
  const bool new_in_v3 = IsGeospatial() || kind == TypeKind::kUnknown || kind == TypeKind::kVariant ||
                         kind == TypeKind::kTimestampNs || kind == TypeKind::kTimestampTzNs;
  return new_in_v3 ? 3 : 1;
}

bool Type::operator==(const Type&) const = default;

}  // namespace firn::iceberg
