#include "platform/base/text.h"
#include "sql/queries/query.h"
#include "sql/types/forms.h"

namespace firn::sql::queries {
namespace {

std::vector<Typed> CellsOf(const Expr& row, QueryScope& scope) {
  std::vector<Typed> cells;
  if (row.kind == Expr::Kind::kRow) {
    for (const Expr& cell : row.children) cells.push_back(scope.TypeOf(cell));
    return cells;
  }
  Typed value = scope.TypeOf(row);
  if (!value.type.Is(TypeKind::kRow)) return {std::move(value)};
  if (value.needs == Needs::kOnce && value.type.children.size() > 1) {
    Refuse("NOT_SUPPORTED", row.at, "in VALUES, a row from a subquery or a random value must be written as ROW(...)");
  }
  for (const Type& field : value.type.children) {
    scope.translation().Spend(value.sql.size(), row.at);
    cells.push_back({fmt::format("({}).{}", value.sql, FieldForm(cells.size())), field.Named("")});
  }
  return cells;
}

}  // namespace

Rows TranslateValues(const Query& values, const Environment& environment) {
  Translation& translation = environment.translation;
  const std::vector<Field> none;
  QueryScope scope(environment, none, "VALUES");
  std::vector<std::vector<Typed>> table;
  std::vector<Type> types;
  for (const Expr& row : values.rows) {
    const std::vector<Typed>& cells = table.emplace_back(CellsOf(row, scope));
    if (types.empty()) types.resize(cells.size());
    if (cells.size() != types.size()) {
      Refuse("TYPE_MISMATCH", row.at, "Values rows have mismatched sizes: {} vs {}", types.size(), cells.size());
    }
    for (size_t i = 0; i < cells.size(); ++i) {
      std::optional<Type> common = CommonType(types[i], cells[i].type);
      if (!common) {
        Refuse("TYPE_MISMATCH", row.at, "Values rows have mismatched types: {} vs {}", types[i].Name(),
               cells[i].type.Name());
      }
      types[i] = std::move(*common);
    }
  }
  std::vector<std::string> lines;
  for (std::vector<Typed>& cells : table) {
    std::vector<std::string> texts;
    texts.reserve(cells.size());
    for (size_t i = 0; i < cells.size(); ++i) texts.push_back(Coerce(std::move(cells[i]), types[i], values.at).sql);
    lines.push_back(Join(texts, ", "));
    translation.Spend(lines.back().size(), values.at);
  }
  Rows rows;
  for (Type& type : types) rows.fields.emplace_back("", translation.NewColumn(std::move(type), values.at));
  rows.sql = fmt::format("SELECT * FROM {}({})", translation.AsSource(fmt::format("VALUES ({})", Join(lines, "), ("))),
                         ColumnList(rows.fields));
  return rows;
}

}  // namespace firn::sql::queries
