#include "sql/expressions/casts.h"

#include <algorithm>
#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/literals.h"
#include "sql/expressions/template.h"
#include "sql/expressions/typer.h"
#include "sql/expressions/zones.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;

[[noreturn]] void RefuseCast(const Type& from, const Type& to, Position at) {
  Refuse(from.Is(kTime) && to.IsTimestamp() ? "NOT_SUPPORTED" : "TYPE_MISMATCH", at, "Cannot cast {} to {}",
         from.Name(), to.Name());
}

Typed Relabelled(Typed value, const Type& type) {
  value.type = type.Named("");
  if (!type.zone.empty()) value.zone_sql.clear();
  return value;
}

Typed CastNull(const Typed& value, const Type& to) {
  Typed null = NullOf(to);
  if (value.literal) return null;
  // It may still fail, or aggregate.
  return Render("CASE WHEN $1 IS NULL THEN $2 END", {value, std::move(null)}, to);
}

Typed CastNested(Typed value, Type to, Position at) {
  Call call{.at = at, .arguments = {{value}}};
  bool changes = false;
  for (size_t i = 0; i < to.children.size(); ++i) {
    const std::string part = FreshName("part");
    Typed cast = WithFixedZone(Cast({.sql = part, .type = value.type.children[i]}, to.children[i], at));
    changes = changes || cast.sql != part;
    to.children[i] = cast.type.Named(to.children[i].field);
    call.arguments.push_back({std::move(cast), {part}, true});
  }
  if (!changes) return Relabelled(std::move(value), to);
  call.result = to;
  if (to.Is(kArray)) return Render("list_transform($1, $2)", call);
  if (to.Is(kMap)) {
    return Render(
        "$_map_of_cast_pairs[array(row($2, $3))](list_transform(map_entries($1), lambda #e: "
        "struct_pack(f0 := $2(#e['key']), f1 := $3(#e['value']))))",
        call);
  }
  std::vector<std::string> fields;
  fields.reserve(to.children.size());
  for (size_t i = 0; i < to.children.size(); ++i) {
    fields.push_back(fmt::format("{0} := ${1}(#row['{0}'])", FieldForm(i), i + 2));
  }
  return Render(fmt::format("list_transform([$1], lambda #row: CASE WHEN #row IS NOT NULL THEN struct_pack({}) END)[1]",
                            Join(fields, ", ")),
                call);
}

}  // namespace

bool IsScalarCast(const Type& from, const Type& to) {
  const auto is_plain = [](const Type& type) { return !type.Is(kUnknown) && !type.Is(kJson) && !type.IsNested(); };
  return is_plain(from) && is_plain(to);
}

Typed CastScalar(Typed value, Type to, Position at, OnInvalid on_invalid) {
  if (value.type.Is(kTimestampTz) && to.Is(kTimestampTz)) to.zone = value.type.zone;
  if (to.Is(kTimestampTz) && !value.type.Is(kTimestampTz)) to.zone = kUtc;
  const std::optional<Conversion> conversion = ScalarConversion(value.type, to);
  if (!conversion) RefuseCast(value.type, to, at);
  if (conversion->text == "$1") return Relabelled(std::move(value), to);
  if (std::optional<Typed> folded = FoldCast(value, to)) return std::move(*folded);

  const Call call{.at = at, .arguments = {{value}}, .result = to};
  Typed result = on_invalid == OnInvalid::kNull ? Render(conversion->text, call) : ConvertOrFail(*conversion, call);
  if (to.Is(kTimestampTz)) result.zone_sql = value.zone_sql;
  if (to.Is(kTimestampTz) && value.type.Is(kVarchar)) {
    result.type.zone.clear();
    result.zone_sql = fmt::format("firn_cast_zone({})", value.sql);
  }
  return result;
}

Typed ConvertOrFail(const Conversion& conversion, const Call& call) {
  if (conversion.error.empty()) return Render(conversion.text, call);
  const Type& to = call.result;
  return Render(fmt::format("coalesce({}, CASE WHEN $fails($1 IS NOT NULL, {} || ': Cannot cast ''' || "
                            "substr(CAST($1 AS VARCHAR), 1, 100) || ''' to {}') THEN NULL END)",
                            conversion.text, conversion.error, to.IsNested() ? std::string(to.BaseName()) : to.Name()),
                call);
}

Typed Cast(Typed value, const Type& type, Position at) {
  const Type from = value.type;
  const Type to = type.Named("");
  if (from.Is(kUnknown)) return to.Is(kUnknown) ? value : CastNull(value, to);
  if (IsScalarCast(from, to)) return CastScalar(std::move(value), to, at, OnInvalid::kFail);
  if (from == to) return value;
  if (from.kind == to.kind && from.children.size() == to.children.size()) return CastNested(std::move(value), to, at);
  std::optional<Typed> json;
  if (to.Is(kJson)) json = CastToJson(value, at);
  if (from.Is(kJson)) json = CastFromJson(value, to, at);
  if (!json) RefuseCast(from, to, at);
  return std::move(*json);
}

Typed Coerce(Typed value, const Type& type, Position at) {
  if (value.type == type) return Relabelled(std::move(value), type);
  if (!CanCoerce(value.type, type)) {
    Refuse("TYPE_MISMATCH", at, "Expected a value of type {}, not {}", type.Name(), value.type.Name());
  }
  return Relabelled(Cast(std::move(value), type, at), type);
}

Typed Assign(Typed value, const Type& type, Position at) {
  if (!CommonType(value.type, type)) {
    Refuse("TYPE_MISMATCH", at, "Cannot store a value of type {} as {}", value.type.Name(), type.Name());
  }
  return Relabelled(Cast(std::move(value), type, at), type);
}

}  // namespace firn::sql
