#include <algorithm>
#include <utility>

#include "sql/types/type.h"

namespace firn::sql {
namespace {

using enum TypeKind;

Type CommonNumber(const Type& a, const Type& b) {
  const TypeKind kind = std::max(a.kind, b.kind);
  if (kind != kDecimal) return Type::Of(kind);
  const Type x = AsDecimal(a);
  const Type y = AsDecimal(b);
  const int scale = std::max(x.scale, y.scale);
  const int whole = std::max(x.precision - x.scale, y.precision - y.scale);
  return Type::Decimal(std::min(kMaxDecimalDigits, whole + scale), scale);
}

bool IsPointInTime(const Type& type) { return type.Is(kDate) || type.IsTimestamp(); }

Type CommonPointInTime(const Type& a, const Type& b) {
  Type common{.kind = std::max(a.kind, b.kind), .precision = std::max(a.precision, b.precision)};
  const auto zone = [](const Type& type) { return type.Is(kTimestampTz) ? std::string_view(type.zone) : kUtc; };
  if (common.Is(kTimestampTz) && zone(a) == zone(b)) common.zone = zone(a);
  return common;
}

bool EqualButForLabels(const Type& a, const Type& b) {
  return a.kind == b.kind && a.precision == b.precision && a.scale == b.scale &&
         std::ranges::equal(a.children, b.children, EqualButForLabels);
}

}  // namespace

std::optional<Type> CommonType(const Type& a, const Type& b) {
  if (a.Is(kUnknown)) return b.Named("");
  if (b.Is(kUnknown)) return a.Named("");
  if (a.IsNumeric() && b.IsNumeric()) return CommonNumber(a, b);
  if (IsPointInTime(a) && IsPointInTime(b)) return CommonPointInTime(a, b);
  if (a.kind != b.kind || a.children.size() != b.children.size()) return std::nullopt;
  Type common{.kind = a.kind, .precision = std::max(a.precision, b.precision)};
  for (size_t i = 0; i < a.children.size(); ++i) {
    std::optional<Type> child = CommonType(a.children[i], b.children[i]);
    if (!child) return std::nullopt;
    if (a.children[i].field == b.children[i].field) child->field = a.children[i].field;
    common.children.push_back(std::move(*child));
  }
  return common;
}

bool CanCoerce(const Type& from, const Type& to) {
  const std::optional<Type> common = CommonType(from, to);
  return common && EqualButForLabels(*common, to);
}

Type AsDecimal(const Type& exact) {
  switch (exact.kind) {
    case kTinyint:
      return Type::Decimal(3, 0);
    case kSmallint:
      return Type::Decimal(5, 0);
    case kInteger:
      return Type::Decimal(10, 0);
    case kBigint:
      return Type::Decimal(19, 0);
    default:
      return exact;
  }
}

}  // namespace firn::sql
