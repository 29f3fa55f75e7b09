#include "sql/statements/columns.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "sql/syntax/parser.h"
#include "sql/types/forms.h"

namespace firn::sql::statements {
namespace {

using iceberg::Field;
using iceberg::FieldId;
using iceberg::TransformKind;

std::string UsualSuffix(const iceberg::Transform& transform) {
  switch (transform.kind) {
    case TransformKind::kIdentity:
      return "";
    case TransformKind::kBucket:
      return "_bucket";
    case TransformKind::kTruncate:
      return "_trunc";
    case TransformKind::kVoid:
      return "_null";
    default:
      return "_" + transform.Name();
  }
}

}  // namespace

Type TypeOf(const Field& field, Position at) {
  std::optional<Type> type = FromIceberg(field.type);
  if (!type) Refuse("NOT_SUPPORTED", at, "Column '{}' holds a variant, which SQL cannot read or write", field.name);
  return std::move(*type);
}

std::optional<size_t> FindColumn(const std::vector<Field>& fields, std::string_view name) {
  const auto found = std::ranges::find_if(fields, [&](const Field& one) { return EqualsIgnoringCase(one.name, name); });
  return found == fields.end() ? std::nullopt : std::optional(static_cast<size_t>(found - fields.begin()));
}

size_t GetColumn(const std::vector<Field>& fields, const Identifier& name) {
  const auto is_it = [&](const Field& one) { return EqualsIgnoringCase(one.name, name.text); };
  if (std::ranges::count_if(fields, is_it) > 1)
    Refuse("AMBIGUOUS_NAME", name.at, "Column '{}' is ambiguous", name.text);
  const std::optional<size_t> index = FindColumn(fields, name.text);
  if (!index) Refuse("COLUMN_NOT_FOUND", name.at, "Column '{}' does not exist", Excerpt(name.text));
  return *index;
}

std::vector<size_t> GetColumns(const std::vector<Field>& fields, const std::vector<Identifier>& names) {
  std::vector<size_t> indexes(names.empty() ? fields.size() : 0);
  std::iota(indexes.begin(), indexes.end(), 0);
  for (const Identifier& name : names) {
    indexes.push_back(GetColumn(fields, name));
    if (std::ranges::count(indexes, indexes.back()) == 1) continue;
    Refuse("DUPLICATE_COLUMN_NAME", name.at, "Column '{}' is given more than once", name.text);
  }
  return indexes;
}

void Number(Field& field, FieldId& last) {
  if (last.value == INT32_MAX) Fail(Code::kInvalid, "the table's field ids are used up");
  field.id = FieldId(++last.value);
  for (Field& inner : field.type.fields) Number(inner, last);
}

Field FieldOf(const ColumnDefinition& column) {
  return {.name = column.name.text,
          .type = ToIceberg(ResolveType(column.type), column.type.at),
          .required = column.not_null,
          .doc = column.comment};
}

void AppendColumn(std::vector<Field>& fields, Field field, FieldId& last, Position at) {
  if (FindColumn(fields, field.name)) Refuse("COLUMN_ALREADY_EXISTS", at, "Column '{}' already exists", field.name);
  Number(field, last);
  fields.push_back(std::move(field));
}

iceberg::Schema ParseSchema(std::string_view columns) {
  iceberg::Schema schema{.fields = ToIceberg(ResolveType(ParseType(fmt::format("row({})", columns))), {}).fields};
  FieldId last;
  for (Field& field : schema.fields) Number(field, last);
  return schema;
}

std::vector<OutputColumn> NamedColumns(std::vector<OutputColumn> columns, const std::vector<Identifier>& names,
                                       Position at) {
  if (!names.empty() && names.size() != columns.size()) {
    Refuse("MISMATCHED_COLUMN_ALIASES", names[0].at, "Column alias list has {} entries but relation has {} columns",
           names.size(), columns.size());
  }
  std::set<std::string> seen;
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string& name = columns[i].name;
    name = AsciiLower(names.empty() ? name : names[i].text);
    if (name.empty()) Refuse("MISSING_COLUMN_NAME", at, "Column name not specified at position {}", i + 1);
    if (!seen.insert(name).second)
      Refuse("DUPLICATE_COLUMN_NAME", at, "Column name '{}' specified more than once", name);
    if (columns[i].type.Is(TypeKind::kUnknown)) Refuse("COLUMN_TYPE_UNKNOWN", at, "Column type is unknown: {}", name);
  }
  return columns;
}

iceberg::PartitionField PartitionFieldOf(const PartitionTerm& term, const iceberg::Schema& schema) {
  const Field* source = nullptr;
  for (const std::string& part : term.column) {
    const std::vector<Field>& fields = source != nullptr ? source->type.fields : schema.fields;
    source = &fields[GetColumn(fields, {part, term.at})];
  }
  FIRN_CHECK(source != nullptr);
  const auto transform = iceberg::Transform::Parse(
      term.argument > 0 ? fmt::format("{}[{}]", term.transform, term.argument) : term.transform);
  try {
    transform.CheckSource(schema, source->id);
  } catch (const Error& error) {
    Refuse("INVALID_TABLE_PROPERTY", term.at, "Cannot partition by '{}': {}", source->name, error.what());
  }
  return {
      .source_id = source->id, .name = DottedName(schema, source->id) + UsualSuffix(transform), .transform = transform};
}

void AppendPartitionField(iceberg::PartitionSpec& spec, iceberg::PartitionField field, const iceberg::Schema& schema,
                          Position at) {
  for (const iceberg::PartitionField& other : spec.fields) {
    if (other.name != field.name && (other.source_id != field.source_id || other.transform != field.transform))
      continue;
    Refuse("INVALID_TABLE_PROPERTY", at, "The table is already partitioned by '{}'", other.name);
  }
  // Other engines allow a column's name only for its identity.
  const std::optional<size_t> namesake = FindColumn(schema.fields, field.name);
  if (namesake &&
      (field.transform.kind != TransformKind::kIdentity || schema.fields[*namesake].id != field.source_id)) {
    Refuse("INVALID_TABLE_PROPERTY", at, "The partition field '{}' would have the name of a column", field.name);
  }
  spec.fields.push_back(std::move(field));
}

std::string QuoteForDdl(std::string_view name) {
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  quoted += '`';
  if (!HasOnly(name, "abcdefghijklmnopqrstuvwxyz0123456789_")) return quoted;
  try {
    return ParseExpression(name).kind == Expr::Kind::kIdentifier ? std::string(name) : quoted;
  } catch (const Error&) {
    return quoted;
  }
}

std::string DdlTypeOf(const iceberg::Type& type) {
  using enum iceberg::TypeKind;
  std::vector<std::string> parts;
  parts.reserve(type.fields.size());
  for (const Field& field : type.fields) {
    parts.push_back((type.kind == kStruct ? QuoteForDdl(field.name) + ": " : "") + DdlTypeOf(field.type));
  }
  switch (type.kind) {
    case kLong:
      return "bigint";
    case kDecimal:
      return fmt::format("decimal({}, {})", type.precision, type.scale);
    case kFixed:
      return "binary";
    case kTimestampTz:
      return "timestamp with time zone";
    case kTimestampNs:
      return "timestamp(9)";
    case kTimestampTzNs:
      return "timestamp(9) with time zone";
    case kList:
      return fmt::format("array<{}>", parts[0]);
    case kMap:
    case kStruct:
      return fmt::format("{}<{}>", type.Name(), Join(parts, ", "));
    default:
      return type.Name();
  }
}

std::string DottedName(const iceberg::Schema& schema, FieldId id) {
  std::vector<std::string> names;
  for (const Field* field : schema.PathTo(id)) names.push_back(field->name);
  return Join(names, ".");
}

}  // namespace firn::sql::statements
