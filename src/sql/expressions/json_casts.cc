#include <utility>

#include "platform/base/text.h"
#include "sql/expressions/casts.h"
#include "sql/expressions/template.h"
#include "sql/natives/json_reader.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using enum TypeKind;

bool CanBeKey(const Type& type) { return type.kind <= kVarchar; }

// Where a cast to varchar would give 1.5E0, JSON has 1.5.
std::string TextOf(const Type& type, std::string_view sql, std::string_view type_name) {
  if (type.IsFloating()) return fmt::format("firn_{}_text({})", type.BaseName(), sql);
  return fmt::format("$cast[{}, varchar]({})", type_name, sql);
}

Call CallOn(Typed value, const Type& container, const Type& result, Position at) {
  Call call{.at = at, .arguments = {{std::move(value)}}, .result = result};
  for (size_t i = 0; i < container.children.size(); ++i) {
    call.bindings.types[fmt::format("T{}", i)] = container.children[i];
  }
  return call;
}

std::string RowToJson(const Type& row) {
  std::string text = "CASE WHEN $1 IS NOT NULL THEN concat(";
  for (size_t i = 0; i < row.children.size(); ++i) {
    const std::string key = (i == 0 ? "{" : ",") + natives::JsonString(row.children[i].field) + ":";
    text += fmt::format("{}, coalesce($cast[T{}, json]($1['{}']), 'null'), ", QuoteText(key), i, FieldForm(i));
  }
  return text + "'}') END";
}

std::optional<std::string> ToJson(const Type& from) {
  std::string text = TextOf(from, "$1", "$1");
  if (from.kind <= kDecimal) return text;
  switch (from.kind) {
    case kReal:
    case kDouble:
      return fmt::format("CASE WHEN isfinite($1) THEN {0} ELSE firn_quote_json({0}) END", text);
    case kVarchar:
    case kDate:
    case kTimestamp:
      return fmt::format("firn_quote_json({})", text);
    case kArray:
      return "'[' || firn_commas(list_transform($1, lambda #x: $cast[T0, json](#x))) || ']'";
    case kMap:
      if (!CanBeKey(from.children[0])) return std::nullopt;
      return fmt::format(
          "'{{' || firn_commas(list_transform(list_sort(list_transform(map_entries($1), "
          "lambda #e: [{}, coalesce($cast[T1, json](#e['value']), 'null')])), "
          "lambda #member: firn_quote_json(#member[1]) || ':' || #member[2])) || '}}'",
          TextOf(from.children[0], "#e['key']", "T0"));
    case kRow:
      return RowToJson(from);
    default:
      return std::nullopt;
  }
}

std::string RowFromJson(const Type& row) {
  std::vector<std::string> names;
  std::vector<std::string> fields;
  for (const Type& field : row.children) {
    const size_t i = names.size();
    names.push_back(field.field.empty() ? "CAST(NULL AS VARCHAR)" : QuoteText(AsciiLower(field.field)));
    fields.push_back(fmt::format("{} := $cast[json, T{}](#all[{}])", FieldForm(i), i, i + 1));
  }
  return fmt::format(
      "list_transform([firn_unjson_fields($1, [{}])], lambda #all: CASE WHEN #all IS NOT NULL THEN struct_pack({}) "
      "END)[1]",
      Join(names, ", "), Join(fields, ", "));
}

std::optional<std::string> FromJson(const Type& to) {
  if (to.IsIntegral()) return "TRY_CAST(firn_unjson_bigint($1) AS ${result})";
  switch (to.kind) {
    case kBoolean:
      return "firn_unjson_boolean($1)";
    case kDecimal:
    case kReal:
    case kDouble:
      return "$cast[varchar, result](firn_unjson_numeral($1))";
    case kVarchar:
      if (to.precision == kUnbounded) return "firn_unjson_text($1)";
      return fmt::format("CASE WHEN length({0}) <= {1} THEN {0} END", "firn_unjson_text($1)", to.precision);
    case kArray:
      return "list_transform(firn_unjson_elements($1), lambda #x: $cast[json, T0](#x))";
    case kMap:
      if (!CanBeKey(to.children[0])) return std::nullopt;
      return "$_map_of_cast_pairs[array(row(T0, T1))](list_transform(firn_unjson_members($1), lambda #member: "
             "struct_pack(f0 := $cast[varchar, T0](#member[1]), f1 := $cast[json, T1](#member[2]))))";
    case kRow:
      return RowFromJson(to);
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Typed> CastToJson(const Typed& value, Position at) {
  const std::optional<std::string> text = ToJson(value.type);
  if (!text) return std::nullopt;
  return Render(*text, CallOn(value, value.type, Type::Of(kJson), at));
}

std::optional<Typed> CastFromJson(const Typed& value, const Type& to, Position at) {
  const std::optional<std::string> text = FromJson(to);
  if (!text) return std::nullopt;
  return ConvertOrFail({*text, kInvalidCast}, CallOn(Render("nullif($1, 'null')", {value}, value.type), to, to, at));
}

}  // namespace firn::sql
