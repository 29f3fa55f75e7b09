#include "sql/cells/fence.h"

#include <algorithm>

#include "platform/base/text.h"
#include "sql/types/forms.h"

namespace firn::sql {
namespace {

using Op = iceberg::Expression::Op;

// The elements of all rows' lists share a vector, which still holds those of the rows that were left out.
std::string Repacked(const std::string& value, const Type& type, int depth) {
  if (!type.Contains(TypeKind::kArray) && !type.Contains(TypeKind::kMap)) return value;
  const std::string item = fmt::format("item{}", depth);
  const auto part = [&](const std::string& whole, size_t index) {
    return Repacked(fmt::format("struct_extract_at({}, {})", whole, index + 1), type.children[index], depth + 1);
  };
  if (type.Is(TypeKind::kArray)) {
    return fmt::format("list_transform({}, lambda {}: {})", value, item, Repacked(item, type.children[0], depth + 1));
  }
  if (type.Is(TypeKind::kMap)) {
    return fmt::format("map_from_entries(list_transform(map_entries({}), lambda {}: {{k: {}, v: {}}}))", value, item,
                       part(item, 0), part(item, 1));
  }
  std::vector<std::string> fields(type.children.size());
  for (size_t i = 0; i < fields.size(); ++i) fields[i] = fmt::format("{}: {}", FieldForm(i), part(value, i));
  return fmt::format("CASE WHEN {} IS NOT NULL THEN {{{}}} END", value, Join(fields, ", "));
}

std::string ConditionText(const iceberg::Expression& filter, const std::vector<iceberg::Field>& fields) {
  constexpr auto kForms = std::to_array<std::pair<Op, std::string_view>>({{Op::kIsNull, "{} IS NULL"},
                                                                          {Op::kNotNull, "{} IS NOT NULL"},
                                                                          {Op::kLess, "{} < {}"},
                                                                          {Op::kLessOrEqual, "{} <= {}"},
                                                                          {Op::kGreater, "{} > {}"},
                                                                          {Op::kGreaterOrEqual, "{} >= {}"},
                                                                          {Op::kIn, "{} IN ({})"},
                                                                          {Op::kStartsWith, "starts_with({}, {})"}});
  std::vector<std::string> parts;
  parts.reserve(filter.children.size() + filter.values.size());
  for (const iceberg::Expression& child : filter.children) parts.push_back(ConditionText(child, fields));
  if (!parts.empty()) return "(" + Join(parts, filter.op == Op::kAnd ? " AND " : " OR ") + ")";

  const auto* form = std::ranges::find(kForms, filter.op, &std::pair<Op, std::string_view>::first);
  const auto field = std::ranges::find(fields, filter.field, &iceberg::Field::id);
  if (form == kForms.end() || field == fields.end()) return "true";
  const Type type = FromIceberg(field->type).value();
  if (type.IsFloating() || type.IsNested()) return "true";
  for (const iceberg::Value& value : filter.values) parts.push_back(LiteralOf(value, type));
  return fmt::format(fmt::runtime(form->second), fmt::format("c{}", field - fields.begin()), Join(parts, ", "));
}

}  // namespace

// A plain subquery is not enough: DuckDB merges its WHERE with those above, and runs some functions on a Parquet
// dictionary, hidden entries and all. Unnesting a list of one copies the value, and nothing that uses the copy can go
// beneath it. The outer join holds back the conditions that use no column.
std::string Fenced(const std::string& select, const std::vector<OutputColumn>& columns) {
  std::vector<std::string> copies(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    copies[i] = fmt::format("unnest([{}]) AS c{}", Repacked(fmt::format("visible.c{}", i), columns[i].type, 0), i);
  }
  return fmt::format(
      "SELECT copied.* FROM (SELECT {} FROM ({}) AS visible) AS copied LEFT JOIN (SELECT true) AS fence ON true",
      Join(copies, ", "), select);
}

std::string Narrowed(const std::string& select, const std::vector<iceberg::Field>& fields,
                     const iceberg::Expression& filter) {
  return fmt::format("SELECT * FROM ({}) AS scanned WHERE {}", select, ConditionText(filter, fields));
}

}  // namespace firn::sql
