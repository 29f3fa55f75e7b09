#pragma once

#include <string>

#include "sql/expressions/typed.h"

// Zones that are known only at run time, such as those of from_iso8601_timestamp(column).
namespace firn::sql {

// The name of the value's zone in each row. UTC for all but a zoned timestamp.
Typed ZoneNameOf(const Typed& value, Position at);

// Columns and containers have no room for a zone in each row. This fails at run time unless the zone is UTC.
Typed WithFixedZone(Typed value);

}  // namespace firn::sql
