#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ingest/files/spelling.h"

// Dates and times as people write them.
namespace firn::ingest {

// A date, a time of day, or both.
struct Moment {
  std::optional<int64_t> days;   // Since 1970.
  std::optional<int64_t> nanos;  // Since midnight.
  std::optional<int> utc_offset_seconds;
};

// The text must be tidy. Dates are like 2024-01-31, 2024/1/31, 2024年1月31日, 31.01.2024, 31/01/2024, 1/31/2024,
// 31 Jan 2024 or Wed, January 31, 2024. Times are like 9:05, 09:05:07.25 or 9:05 PM, perhaps with an offset.
std::optional<Moment> ParseMoment(std::string_view text, const Spelling& spelling);

// Z, UTC, GMT, +09, +0900 or +09:00.
std::optional<int> ParseUtcOffset(std::string_view text);

// The value in a date, time or timestamp column; nothing if that would drop or invent a part of it.
std::optional<int64_t> ToUnits(const Moment& moment, const iceberg::Type& type, const Spelling& spelling);

}  // namespace firn::ingest
