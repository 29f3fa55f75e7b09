// The functions of the table that a template cannot express.

#include <map>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "platform/base/text.h"
#include "sql/expressions/casts.h"
#include "sql/expressions/function_table.h"
#include "sql/expressions/typer.h"
#include "sql/natives/date_pattern.h"
#include "sql/natives/format.h"

namespace firn::sql {
namespace {

template <typename T>
const T* LiteralIn(const Typed& value) {
  return value.literal ? std::get_if<T>(&*value.literal) : nullptr;
}

// The form once for each argument, whose hole stands in place of {0}.
std::string ForEach(const Call& call, std::string_view form, std::string_view separator) {
  std::vector<std::string> parts(call.arguments.size());
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = fmt::format(fmt::runtime(form), fmt::format("${}", i + 1));
  return Join(parts, separator);
}

// For DuckDB's functions that skip a NULL argument.
Typed UnlessAnyIsNull(const Call& call, std::string_view text) {
  return Render(
      fmt::format("CASE WHEN {} THEN CAST({} AS ${{result}}) END", ForEach(call, "{0} IS NOT NULL", " AND "), text),
      call);
}

void NeedTwoArguments(const Call& call) {
  if (call.arguments.size() < 2)
    Refuse("INVALID_FUNCTION_ARGUMENT", call.at, "{} needs two or more arguments", call.name);
}

Typed Concat(const Call& call) {
  NeedTwoArguments(call);
  if (call.result.IsNested()) return UnlessAnyIsNull(call, fmt::format("list_concat({})", ForEach(call, "{0}", ", ")));
  return Render(fmt::format("CAST({} AS ${{result}})", ForEach(call, "{0}", " || ")), call);
}

Typed MapConcat(const Call& call) {
  NeedTwoArguments(call);
  std::vector<Typed> entries;
  for (const Typed& map : std::views::reverse(call.arguments))
    entries.push_back(CallFunction("map_entries", {map}, call.at));
  return CallFunction("_map_of_first_entries", {CallFunction("concat", std::move(entries), call.at)}, call.at);
}

// To Trino NaN is neither the greatest nor the least.
Typed Extreme(const Call& call) {
  if (call.name == "greatest" && call.result.IsFloating()) {
    return UnlessAnyIsNull(call, fmt::format("-least({})", ForEach(call, "-{0}", ", ")));
  }
  return UnlessAnyIsNull(call, call.name + "($*)");
}

// DuckDB takes maps whose entries are in another order for different.
Typed WithoutMaps(const Call& call) {
  if (call.result.Contains(TypeKind::kMap)) Refuse("NOT_SUPPORTED", call.at, "This function cannot compare maps");
  return call.arguments[0];
}

// DuckDB rounds only to a constant number of places.
Typed RoundDecimal(const Call& call) {
  const auto* places = LiteralIn<int64_t>(call.arguments[1]);
  if (places != nullptr && *places >= 0)
    return Render(fmt::format("CAST(round($1, {}) AS ${{result}})", *places), call);
  return Render("CAST(firn_round_decimal(CAST($1 AS VARCHAR), $2, true) AS ${result})", call);
}

std::pair<natives::FormatKind, std::string_view> FormatFormOf(const Type& type, Position at) {
  using enum natives::FormatKind;
  constexpr std::string_view kAsText = "CAST({0} AS VARCHAR)";
  constexpr std::string_view kAsMicros = "CAST(epoch_us({0}) AS VARCHAR)";
  if (type.IsIntegral()) return {kInteger, kAsText};
  if (type.Is(TypeKind::kTimestamp) && type.precision <= kMicroDigits) return {kTimestamp, kAsMicros};
  switch (type.kind) {
    case TypeKind::kBoolean:
      return {kBoolean, kAsText};
    case TypeKind::kDecimal:
      return {kDecimal, "$cast[{0}, varchar]({0})"};
    case TypeKind::kReal:
      return {kReal, "firn_real_text({0})"};
    case TypeKind::kDouble:
      return {kDouble, "firn_double_text({0})"};
    case TypeKind::kDate:
      return {kDate, kAsMicros};
    case TypeKind::kUnknown:
    case TypeKind::kVarchar:
    case TypeKind::kJson:
    case TypeKind::kUuid:
      return {kText, kAsText};
    default:
      Refuse("NOT_SUPPORTED", at, "format does not take a {}; cast it to varchar", type.Name());
  }
}

Typed Format(const Call& call) {
  std::string kinds;
  std::vector<std::string> values;
  for (size_t i = 1; i < call.arguments.size(); ++i) {
    const auto [kind, form] = FormatFormOf(call.arguments[i].type, call.at);
    kinds += static_cast<char>(kind);
    values.push_back(fmt::format(fmt::runtime(form), fmt::format("${}", i + 1)));
  }
  return Render(fmt::format("CAST(firn_format($1, '{}', [{}]) AS VARCHAR)", kinds, Join(values, ", ")), call);
}

// A scalar of JSON has a type of SQL's, from which it is cast. Where that fails, the result is NULL.
Typed JsonValue(const Call& call) {
  const Type& to = call.result;
  if (!IsScalarCast(Type::Varchar(), to) || !ScalarConversion(Type::Varchar(), to)) {
    Refuse("TYPE_MISMATCH", call.at, "json_value cannot return {}", to.Name());
  }
  if (to.Is(TypeKind::kTimestampTz)) Refuse("NOT_SUPPORTED", call.at, "json_value cannot return {}", to.Name());
  Variables found;
  const Typed texts = found.Add(
      Render("firn_json_value($1, $2)", {call.arguments[0], call.arguments[1]}, Type::Array(Type::Varchar()), call.at));
  std::vector<std::string> casts;
  int place = 0;
  for (const Type& from : {Type::Varchar(), Type::Bigint(), Type::Double(), Type::Boolean()}) {
    const Typed scalar = Render(fmt::format("CAST($1[{}] AS ${{result}})", ++place), {texts}, from, call.at);
    if (ScalarConversion(from, to)) casts.push_back(CastScalar(scalar, to, call.at, OnInvalid::kNull).sql);
  }
  return found.Around({.sql = fmt::format("coalesce({})", Join(casts, ", ")), .type = to});
}

// The zone becomes part of the type if it is known now. Otherwise the template `zone_name` gives it for each row.
Typed InZone(const Call& call, std::string_view instant, const Zone* zone, std::string_view zone_name) {
  Typed result = Render(fmt::format("CAST({} AS TIMESTAMPTZ)", instant), call);
  result.type.zone = zone != nullptr ? zone->name() : "";
  if (zone == nullptr) result.zone_sql = Render(zone_name, call).sql;
  return result;
}

// For a zone that is given apart from the time, which must then be NULL or fail along with it.
Typed InGivenZone(const Call& call, std::string_view instant, const Zone* zone, std::string_view zone_name) {
  if (zone != nullptr) return InZone(call, instant, zone, zone_name);
  return InZone(call, fmt::format("CASE WHEN {} IS NOT NULL THEN {} END", zone_name, instant), zone, zone_name);
}

Typed InNamedZone(const Call& call, std::string_view instant, std::string_view zone_name) {
  const auto* name = LiteralIn<std::string>(call.arguments[1]);
  return InGivenZone(call, instant, name != nullptr ? Zone::Find(*name) : nullptr, zone_name);
}

Typed AtTimezone(const Call& call) { return InNamedZone(call, "$1", "firn_zone_argument_name($2)"); }
Typed WithTimezone(const Call& call) {
  return InNamedZone(call, "firn_to_instant($1, $2)", "firn_zone_argument_name($2)");
}

Typed FromUnixtime(const Call& call) {
  if (call.arguments.size() == 2) return InNamedZone(call, "firn_from_unixtime($1)", "firn_zone_name($2)");
  const auto* hours = LiteralIn<int64_t>(call.arguments[1]);
  const auto* minutes = LiteralIn<int64_t>(call.arguments[2]);
  const auto is_small = [](const int64_t* count) { return count != nullptr && *count > -1000 && *count < 1000; };
  const Zone* zone = is_small(hours) && is_small(minutes)
                         ? Zone::Find(OffsetText((*hours * 60 + *minutes) * kMicrosPerMinute))
                         : nullptr;
  return InGivenZone(call, "firn_from_unixtime($1)", zone, "firn_offset_zone_name($2 * 60 + $3)");
}

// Bad text is left to fail at run time, where TRY can catch it.
template <typename Reader>
const Zone* ZoneIfReadable(Reader read) {
  try {
    return read();
  } catch (const Error&) {
    return nullptr;
  }
}

Typed FromIsoTimestamp(const Call& call) {
  const auto* text = LiteralIn<std::string>(call.arguments[0]);
  const Zone* zone = ZoneIfReadable([&] { return text != nullptr ? natives::ReadIsoTime(*text).zone : nullptr; });
  return InZone(call, "firn_iso8601_instant($1)", zone, "firn_iso8601_zone($1)");
}

Typed ParseDatetime(const Call& call) {
  const auto* text = LiteralIn<std::string>(call.arguments[0]);
  const auto* pattern = LiteralIn<std::string>(call.arguments[1]);
  const Zone* zone = ZoneIfReadable([&]() -> const Zone* {
    if (pattern == nullptr) return nullptr;
    const natives::DatePattern& compiled = natives::DatePattern::Joda(*pattern);
    if (!compiled.HasZone()) return Zone::Find(kUtc);
    return text != nullptr ? compiled.Read(*text).zone : nullptr;
  });
  return InZone(call, "firn_parse_datetime_instant($1, $2)", zone, "firn_parse_datetime_zone($1, $2)");
}

}  // namespace

Hook FindHook(std::string_view name) {
  static const std::map<std::string_view, Hook> hooks = {
      {"at_timezone", AtTimezone},
      {"concat", Concat},
      {"extreme", Extreme},
      {"format", Format},
      {"from_iso8601_timestamp", FromIsoTimestamp},
      {"from_unixtime", FromUnixtime},
      {"json_value", JsonValue},
      {"map_concat", MapConcat},
      {"parse_datetime", ParseDatetime},
      {"round_decimal", RoundDecimal},
      {"with_timezone", WithTimezone},
      {"without_maps", WithoutMaps},
  };
  const auto found = hooks.find(name);
  return found == hooks.end() ? nullptr : found->second;
}

}  // namespace firn::sql
