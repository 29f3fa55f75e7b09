#include "platform/base/text.h"
#include "sql/queries/query.h"
#include "sql/types/forms.h"

namespace firn::sql::queries {

// Several unnest() calls in one select list advance together, and pad the shorter lists with NULL, as Trino does.
Rows Unnest(const Source& unnest, std::string_view from, QueryScope scope, bool keep_empty) {
  Translation& translation = scope.translation();
  Rows rows;
  std::vector<std::string> copies;
  scope.CopyInto(copies);
  std::vector<std::string> lists;
  std::vector<std::string> lengths;
  std::vector<std::string> elements;
  std::vector<std::string> members;
  const auto add_field = [&](std::vector<std::string>& layer, const std::string& sql, const Type& type) {
    Column& column = translation.NewColumn(type, unnest.at);
    layer.push_back(Define(sql, column));
    rows.fields.emplace_back(type.field, column);
  };
  for (const Expr& argument : unnest.arguments) {
    const Typed value = scope.TypeOf(argument);
    const bool is_map = value.type.Is(TypeKind::kMap);
    if (!is_map && !value.type.Is(TypeKind::kArray)) {
      Refuse("INVALID_FUNCTION_ARGUMENT", argument.at, "Cannot unnest type: {}", value.type.Name());
    }
    const std::string list = translation.NewName('v');
    const std::string element = translation.NewName('v');
    lists.push_back(fmt::format("{}({}) AS {}", is_map ? "map_entries" : "", value.sql, list));
    lengths.push_back(fmt::format("len({})", list));
    elements.push_back(fmt::format("unnest({}) AS {}", list, element));
    const Type& first = value.type.children.front();
    if (is_map) {
      add_field(members, fmt::format("({}).\"key\"", element), first);
      add_field(members, fmt::format("({}).\"value\"", element), value.type.children.back());
    } else if (!first.Is(TypeKind::kRow)) {
      add_field(members, element, first);
    } else {
      for (size_t i = 0; i < first.children.size(); ++i) {
        add_field(members, fmt::format("({}).{}", element, FieldForm(i)), first.children[i]);
      }
    }
  }
  if (unnest.with_ordinality) {
    add_field(elements, fmt::format("unnest(generate_series(1, greatest({})))", Join(lengths, ", ")), Type::Bigint());
  }
  if (keep_empty) elements.push_back("unnest([true]) AS " + translation.NewName('v'));
  rows.sql = from;
  for (const auto* layer : {&copies, &lists, &elements, &members}) rows.sql = translation.Extend(rows.sql, *layer);
  return rows;
}

}  // namespace firn::sql::queries
