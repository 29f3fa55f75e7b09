#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "iceberg/model/type.h"
#include "iceberg/model/value.h"
#include "sql/types/type.h"

// How values of each type are held in DuckDB, and so in the Arrow batches that it returns:
//   unknown                      BOOLEAN, always NULL
//   real, varbinary              FLOAT, BLOB
//   varchar(n), json             VARCHAR
//   uuid                         UUID, which reaches Arrow as text
//   time(p)                      TIME
//   timestamp(p)                 TIMESTAMP, or TIMESTAMP_NS if p > 6
//   timestamp(p) with time zone  TIMESTAMPTZ, or if p > 6 a TIMESTAMP_NS in UTC
//   interval day to second       BIGINT milliseconds
//   interval year to month       INTEGER months
//   array, map, row              LIST, MAP, and a STRUCT whose fields are f0, f1...
// The others keep their names. Digits beyond a precision are zero. DuckDB's TimeZone must be UTC.
namespace firn::sql {

std::string FormOf(const Type& type);
std::string FieldForm(size_t index);

// Between a time or timestamp and its BIGINT count of microseconds, or of nanoseconds if its precision is over 6.
std::string UnitsOf(std::string_view sql, const Type& type);
std::string FromUnits(std::string_view sql, const Type& type);

// These are safe for any bytes, and their results hold no control character.
std::string QuoteText(std::string_view text);
std::string QuoteBytes(std::string_view bytes);
// Only for names that Firn chose or found in a file; users' names need not reach DuckDB.
std::string QuoteName(std::string_view name);

// DuckDB text for a value, held as Iceberg holds one of ToIceberg(type); an interval is its count. Only NULL for a
// nested type.
std::string LiteralOf(const iceberg::Value& value, const Type& type);

// Nothing for variant, and for what contains one. A geometry or geography is varbinary.
std::optional<Type> FromIceberg(const iceberg::Type& type);
// The type of a column that stores it, with optional fields that have no ids yet. Refuses unknown, json, intervals and
// rows with unnamed fields.
iceberg::Type ToIceberg(const Type& type, Position at);

}  // namespace firn::sql
