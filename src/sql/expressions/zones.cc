#include "sql/expressions/zones.h"

#include <utility>

#include "sql/expressions/template.h"

namespace firn::sql {
namespace {

constexpr std::string_view kZoneNotUtc =
    "NOT_SUPPORTED: A time zone that comes from the data must be UTC here; choose one with AT TIME ZONE";

}  // namespace

Typed ZoneNameOf(const Typed& value, Position at) {
  if (!value.zone_sql.empty()) return {.sql = value.zone_sql, .type = Type::Varchar(), .needs = value.needs};
  return Literal(value.type.Is(TypeKind::kTimestampTz) ? ZoneOf(value.type, at) : std::string(kUtc), Type::Varchar());
}

Typed WithFixedZone(Typed value) {
  if (value.zone_sql.empty()) return value;
  const Type fixed = Type::TimestampTz(value.type.precision);
  return Render(
      fmt::format("CASE WHEN $fails(${{zone 1}} <> 'UTC' AND $1 IS NOT NULL, '{}') THEN NULL ELSE $1 END", kZoneNotUtc),
      {std::move(value)}, fixed);
}

}  // namespace firn::sql
